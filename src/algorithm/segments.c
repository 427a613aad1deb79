/* Folds over runs of rows, as one scan that starts again at each. The static functions are called
 * within a scope. */
#include "algorithm/folding.h"
#include "algorithm/lines.h"

static bool has_rows(const lcl_array *values, const lcl_array *line, const char *name) {
    if (!lcx_are_arrays(values, line, name) || !lcx_is_line(line, name)) return false;
    return values->layout.ndim > 0 || lcx_refuse("%s: the values have no axes", name);
}

static lcl_array *scan_from(const lcl_array *restarts, const lcl_array *values, Folder folder) {
    if (!prepare_folder(&folder, values)) return NULL;
    if (values->layout.shape[0] <= 1) return lcl_astype(values, folder.dtype);
    lcl_array *spread = lcx_spread_over(restarts, values),
              *running = spread ? lcx_scan_as(values, folder.operation, 0, folder.dtype) : NULL;
    if (!running) return NULL;
    running->node->fold = FOLD_RESTARTING;
    return lcx_fold_with(lcx_read_second(running, spread, &spread->layout, LCL_BOOL),
                         folder.combine);
}

static lcl_array *scan_by_key(const lcl_array *keys, const lcl_array *values, Folder folder) {
    const char *name = folder.name;
    if (!has_rows(values, keys, name)) return NULL;
    if (values->layout.shape[0] != lcl_size(keys))
        return lcx_refuse("%s: values of shape %s don't match keys of shape %s", name,
                          SHAPE_OF(&values->layout), SHAPE_OF(&keys->layout));
    return scan_from(lcx_run_edges(keys, false), values, folder);
}

lcl_array *lcl_scan_by_key(const lcl_array *keys, const lcl_array *values,
                           lcl_operation operation) {
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(scope, scan_by_key(keys, values, (Folder){"scan_by_key", operation}));
}

lcl_array *lcl_scan_by_key_with(const lcl_array *keys, const lcl_array *values,
                                const lcl_operator *combine) {
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(
        scope, scan_by_key(keys, values, (Folder){"scan_by_key", NO_OPERATION, combine}));
}

static lcl_status reduce_by_key(const lcl_array *keys, const lcl_array *values, Folder folder,
                                lcl_array *results[2]) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *running = scan_by_key(keys, values, folder);
    lcl_array *ends = running ? lcl_nonzero(lcx_run_edges(keys, true), 0) : NULL;
    results[0] = lcl_take(keys, ends, 0, 0);
    results[1] = lcl_take(running, ends, 0, 0);
    if (lcl_eval(results, 2) != LCL_OK) results[0] = NULL;
    return lcx_scope_return_all(scope, results, 2);
}

lcl_status lcl_reduce_by_key(const lcl_array *keys, const lcl_array *values,
                             lcl_operation operation, lcl_array *results[2]) {
    return reduce_by_key(keys, values, (Folder){"reduce_by_key", operation}, results);
}

lcl_status lcl_reduce_by_key_with(const lcl_array *keys, const lcl_array *values,
                                  const lcl_operator *combine, lcl_array *results[2]) {
    return reduce_by_key(keys, values, (Folder){"reduce_by_key", NO_OPERATION, combine}, results);
}

static lcl_status check_starts(const lcl_array *starts, const lcl_array *ends, bool needs_rows) {
    lcl_value bad;
    TRY(lcl_item(lcl_any(lcl_bit_or(lcl_lt(starts, lcl_integer(0)), lcl_gt(starts, ends)), NULL),
                 &bad));
    if (needs_rows && !bad.as.integer) {
        TRY(lcl_item(lcl_any(lcl_eq(starts, ends), NULL), &bad));
        if (bad.as.integer)
            return lcx_fail(
                LCL_INVALID,
                "reduce_segments: a segment is empty, and the operator has no identity");
    }
    return bad.as.integer
               ? lcx_fail(LCL_OUT_OF_RANGE,
                          "reduce_segments: the starts are out of range, or don't ascend")
               : LCL_OK;
}

static lcl_array *reduce_segments(const lcl_array *values, const lcl_array *starts, Folder folder,
                                  bool has_identity, int origin) {
    const char *name = folder.name = "reduce_segments";
    if (!has_rows(values, starts, name) || !prepare_folder(&folder, values)) return NULL;
    int64_t rows = values->layout.shape[0], count = lcl_size(starts);
    if (!is_integer(starts->node->dtype) && count > 0)
        return lcx_refuse("%s: the starts are integers, not %s", name,
                          lcl_dtype_name(starts->node->dtype));
    starts = lcl_sub(lcl_astype(starts, LCL_INT64), lcl_integer(origin));
    lcl_array *ends = lcx_shift(starts, 0, 1, count, LCL_PAD_CONSTANT, integer_value(rows));
    if (check_starts(starts, ends, !has_identity) != LCL_OK) return NULL;
    Layout shape = values->layout;
    shape.shape[0] = count;
    lcl_array *empty =
        lcl_full(values->context, folder.identity, folder.dtype, shape.ndim, shape.shape);
    if (rows == 0) return empty;
    lcl_array *restarts = lcl_zeros(values->context, LCL_BOOL, 1, (int64_t[]){rows + 1});
    if (lcl_scatter(restarts, starts, lcl_integer(1), 0) != LCL_OK) return NULL;
    lcl_array *running = scan_from(line_of(restarts, 0, rows), values, folder);
    lcl_array *totals = lcl_take(running, lcl_maximum(ends, lcl_integer(1)), 0, 1);
    return lcl_where(lcx_spread_over(lcl_lt(starts, ends), totals), totals, empty);
}

lcl_array *lcl_reduce_segments(const lcl_array *values, const lcl_array *starts,
                               lcl_operation operation, int origin) {
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(
        scope, reduce_segments(values, starts, (Folder){.operation = operation}, true, origin));
}

lcl_array *lcl_reduce_segments_with(const lcl_array *values, const lcl_array *starts,
                                    const lcl_operator *combine, const lcl_array *identity,
                                    int origin) {
    lcl_scope scope = lcl_scope_begin();
    Folder folder = {.operation = NO_OPERATION, .combine = combine};
    if (identity && !(values = lcx_meet_initial(values, identity, "reduce_segments")))
        return lcl_scope_return(scope, NULL);
    if (identity) folder.identity = identity->scalar;
    return lcl_scope_return(scope, reduce_segments(values, starts, folder, identity, origin));
}
