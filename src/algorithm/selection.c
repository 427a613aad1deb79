/* Reading and writing through masks. The static functions are called within a scope. */
#include "algorithm/passes.h"

static bool is_mask_of(const lcl_array *mask, const lcl_array *array, const char *name) {
    if (!lcx_are_arrays(array, mask, name)) return false;
    if (mask->node->dtype != LCL_BOOL)
        return lcx_refuse("%s: a mask is bool, not %s", name, lcl_dtype_name(mask->node->dtype));
    Layout leading = array->layout;
    leading.ndim = (int)smaller(leading.ndim, mask->layout.ndim);
    return lcx_layout_same_shape(&leading, &mask->layout) ||
           lcx_refuse("%s: a mask of shape %s doesn't match shape %s", name,
                      SHAPE_OF(&mask->layout), SHAPE_OF(&array->layout));
}

/* `array`'s shape, with `length` in place of the mask's axes. */
static Layout rows_shape(const lcl_array *array, const lcl_array *mask, int64_t length) {
    Layout shape = array->layout;
    for (int axis = 0; axis < mask->layout.ndim; axis++) lcx_layout_remove_axis(&shape, 0);
    if (shape.ndim < LCL_MAX_AXES) lcx_layout_insert_axis(&shape, 0, length, 0);
    return shape;
}

static lcl_array *filter(const lcl_array *array, const lcl_array *mask) {
    if (!mask) return NULL;
    if (mask->layout.ndim == array->layout.ndim && !is_complex(array->node->dtype))
        return lcx_compact(&(Compaction){mask, array, .expected = -1});
    Layout rows = rows_shape(array, mask, lcl_size(mask));
    return lcl_take(lcl_reshape(array, rows.ndim, rows.shape), lcl_nonzero(mask, 0), 0, 0);
}

lcl_array *lcl_filter(const lcl_array *array, const lcl_array *mask) {
    if (!is_mask_of(mask, array, "index")) return NULL;
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(scope, filter(array, mask));
}

/* `values` has a row for each true of the mask. Gives each place the row of the latest true. */
static lcl_array *deal_rows(const lcl_array *values, const lcl_array *array,
                            const lcl_array *mask) {
    lcl_value count;
    if (lcl_item(lcl_count_nonzero(mask, NULL), &count) != LCL_OK) return NULL;
    Layout rows = rows_shape(array, mask, count.as.integer), given = values->layout;
    if (!lcx_layout_broadcast(&given, &rows))
        return lcx_refuse("assign: shape %s doesn't broadcast to the %s that the mask selects",
                          SHAPE_OF(&given), SHAPE_OF(&rows));
    if (count.as.integer == 0) return lcl_copy(array);
    lcl_array *latest = lcl_maximum(lcl_cumsum(mask, LCL_NO_AXIS, 0), lcl_integer(1));
    return lcl_reshape(lcl_take(lcx_view(values, &given), latest, 0, 1), array->layout.ndim,
                       array->layout.shape);
}

static lcl_array *masked_values(const lcl_array *array, const lcl_array *mask,
                                const lcl_array *values) {
    if (!values) return NULL;
    if (!values->node) return lcl_full(array->context, values->scalar, array->node->dtype, 0, NULL);
    bool same_for_all = values->layout.ndim <= array->layout.ndim - mask->layout.ndim;
    return lcl_astype(same_for_all ? values : deal_rows(values, array, mask), array->node->dtype);
}

lcl_status lcl_assign_masked(lcl_array *array, const lcl_array *mask, const lcl_array *values) {
    if (!lcx_is_writable(array, "assign") || !is_mask_of(mask, array, "assign"))
        return lcx_failure();
    lcl_scope scope = lcl_scope_begin();
    lcl_status status = lcl_assign(
        array, lcl_where(lcx_spread_over(mask, array), masked_values(array, mask, values), array));
    lcl_scope_end(scope);
    return status;
}

lcl_array *lcl_nonzero(const lcl_array *array, int origin) {
    if (!lcx_is_array(array, "nonzero")) return NULL;
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(
        scope, lcx_compact(&(Compaction){lcl_astype(array, LCL_BOOL), lcx_numbering(array, origin),
                                         .expected = -1}));
}

lcl_status lcl_find(const lcl_array *array, int64_t *index) {
    if (!lcx_is_array(array, "find")) return lcx_failure();
    lcl_scope scope = lcl_scope_begin();
    lcl_array *end = lcl_integer(lcl_size(array));
    lcl_array *position = lcx_positions(
        array->context, lcl_size(array) < INT32_MAX ? LCL_INT32 : LCL_INT64, &array->layout);
    lcl_value first = {0};
    lcl_status status =
        lcl_item(lcl_reduce(lcl_where(array, position, end), LCL_MINIMUM, end, NULL), &first);
    lcl_scope_end(scope);
    *index = first.as.integer < lcl_size(array) ? first.as.integer : -1;
    return status;
}

/* Compares the sequence with a view of every window of its length, which is never stored. */
lcl_array *lcl_matches(const lcl_array *array, const lcl_array *sequence) {
    if (!lcx_are_arrays(array, sequence, "matches") || !lcx_is_line(array, "matches") ||
        !lcx_is_line(sequence, "matches"))
        return NULL;
    int64_t length = lcl_size(sequence), stride = array->layout.strides[0];
    Layout windows = {2,
                      array->layout.offset,
                      {larger(lcl_size(array) - length + 1, 0), length},
                      {stride, stride}};
    lcl_scope scope = lcl_scope_begin();
    return lcl_scope_return(scope, lcl_all(lcl_eq(lcx_view(array, &windows), sequence),
                                           &(lcl_reduce_options){.axis_count = 1, .axes = {1}}));
}

lcl_status lcl_unravel(const lcl_array *indices, int ndim, const int64_t *shape, int origin,
                       lcl_array **results) {
    Layout layout;
    for (int axis = 0; axis < smaller(ndim, LCL_MAX_AXES); axis++) results[axis] = NULL;
    if (!lcx_is_array(indices, "unravel")) return lcx_failure();
    TRY(lcx_layout_init(&layout, "unravel", ndim, shape));
    lcl_scope scope = lcl_scope_begin();
    lcl_array *flat =
        lcl_take(lcx_positions(indices->context, LCL_INT64, &layout), indices, LCL_NO_AXIS, origin);
    for (int axis = 0; axis < ndim; axis++) {
        lcl_array *position = lcl_mod(lcl_floor_div(flat, lcl_integer(layout.strides[axis])),
                                      lcl_integer(shape[axis]));
        results[axis] = lcl_add(position, lcl_integer(origin));
    }
    return lcx_scope_return_all(scope, results, ndim);
}

lcl_array *lcl_partition(const lcl_array *array, const lcl_array *mask, int64_t *count) {
    if (!is_mask_of(mask, array, "partition")) return NULL;
    lcl_scope scope = lcl_scope_begin();
    const lcl_array *parts[] = {filter(array, mask), filter(array, lcl_bit_not(mask))};
    if (parts[0]) *count = parts[0]->layout.shape[0];
    return lcl_scope_return(scope, lcl_concat(parts, 2, 0));
}
