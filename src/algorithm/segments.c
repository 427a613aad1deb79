/* Folds over runs of rows, as one scan that starts again at each. The static functions are called
 * within a scope. */
#include "algorithm/folding.h"
#include "algorithm/lines.h"

static bool has_rows(const lcl_array *values, const lcl_array *line, const char *name) {
    if (!lcx_are_arrays(values, line, name) || !lcx_is_line(line, name)) return false;
    return values->layout.ndim > 0 || lcx_refuse("%s: the values have no axes", name);
}

static lcl_array *scan_from(const lcl_array *restarts, const lcl_array *values,
                            lcl_operation operation, const char *name) {
    lcl_dtype dtype;
    lcl_value identity;
    if (!lcx_fold_dtype(operation, values, name, &dtype, &identity)) return NULL;
    if (values->layout.shape[0] <= 1) return lcl_astype(values, dtype);
    lcl_array *spread = lcx_spread_over(restarts, values),
              *running = spread ? lcx_scan_as(values, operation, 0, dtype) : NULL;
    if (!running) return NULL;
    running->node->fold = FOLD_RESTARTING;
    return lcx_read_second(running, spread, &spread->layout, LCL_BOOL);
}

static lcl_array *scan_by_key(const lcl_array *keys, const lcl_array *values,
                              lcl_operation operation, const char *name) {
    if (!has_rows(values, keys, name)) return NULL;
    if (values->layout.shape[0] != lcl_size(keys))
        return lcx_refuse("%s: values of shape %s don't match keys of shape %s", name,
                          SHAPE_OF(&values->layout), SHAPE_OF(&keys->layout));
    return scan_from(lcx_run_edges(keys, false), values, operation, name);
}

lcl_array *lcl_scan_by_key(const lcl_array *keys, const lcl_array *values,
                           lcl_operation operation) {
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(scope, scan_by_key(keys, values, operation, "scan_by_key"));
}

lcl_status lcl_reduce_by_key(const lcl_array *keys, const lcl_array *values,
                             lcl_operation operation, lcl_array *results[2]) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *running = scan_by_key(keys, values, operation, "reduce_by_key");
    lcl_array *ends = running ? lcl_nonzero(lcx_run_edges(keys, true), 0) : NULL;
    results[0] = lcl_take(keys, ends, 0, 0);
    results[1] = lcl_take(running, ends, 0, 0);
    if (lcl_eval(results, 2) != LCL_OK) results[0] = NULL;
    return lcx_scope_return_all(scope, results, 2);
}

static lcl_status check_starts(const lcl_array *starts, const lcl_array *ends) {
    lcl_value bad;
    TRY(lcl_item(lcl_any(lcl_bit_or(lcl_lt(starts, lcl_integer(0)), lcl_gt(starts, ends)), NULL),
                 &bad));
    return bad.as.integer
               ? lcx_fail(LCL_OUT_OF_RANGE,
                          "reduce_segments: the starts are out of range, or don't ascend")
               : LCL_OK;
}

static lcl_array *reduce_segments(const lcl_array *values, const lcl_array *starts,
                                  lcl_operation operation, int origin) {
    const char *name = "reduce_segments";
    lcl_dtype dtype;
    lcl_value identity;
    if (!has_rows(values, starts, name) ||
        !lcx_fold_dtype(operation, values, name, &dtype, &identity))
        return NULL;
    int64_t rows = values->layout.shape[0], count = lcl_size(starts);
    if (!is_integer(starts->node->dtype) && count > 0)
        return lcx_refuse("%s: the starts are integers, not %s", name,
                          lcl_dtype_name(starts->node->dtype));
    starts = lcl_sub(lcl_astype(starts, LCL_INT64), lcl_integer(origin));
    lcl_array *ends = lcx_shift(starts, 0, 1, count, LCL_PAD_CONSTANT, integer_value(rows));
    if (check_starts(starts, ends) != LCL_OK) return NULL;
    Layout shape = values->layout;
    shape.shape[0] = count;
    lcl_array *empty = lcl_full(values->context, identity, dtype, shape.ndim, shape.shape);
    if (rows == 0) return empty;
    lcl_array *restarts = lcl_zeros(values->context, LCL_BOOL, 1, (int64_t[]){rows + 1});
    if (lcl_scatter(restarts, starts, lcl_integer(1), 0) != LCL_OK) return NULL;
    lcl_array *running = scan_from(line_of(restarts, 0, rows), values, operation, name);
    lcl_array *totals = lcl_take(running, lcl_maximum(ends, lcl_integer(1)), 0, 1);
    return lcl_where(lcx_spread_over(lcl_lt(starts, ends), totals), totals, empty);
}

lcl_array *lcl_reduce_segments(const lcl_array *values, const lcl_array *starts,
                               lcl_operation operation, int origin) {
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(scope, reduce_segments(values, starts, operation, origin));
}
