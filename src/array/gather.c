/* Reading through index arrays. The static functions are called within a scope. */
#include "array/handle.h"

/* The indices as int64. The largest uint64 values must not come out as negative ones. */
static const lcl_array *checked_indices(const lcl_array *array, const lcl_array *indices,
                                        int origin, const char *name) {
    if (!lcx_are_arrays(array, indices, name)) return NULL;
    if (origin != 0 && origin != 1)
        return lcx_refuse("%s: the origin is %d, not 0 or 1", name, origin);

    lcl_dtype dtype = indices->node->dtype;
    if (!is_integer(dtype) && lcl_size(indices) > 0)
        return lcx_refuse("%s: indices are integers, not %s", name, lcl_dtype_name(dtype));
    return dtype == LCL_UINT64 ? lcl_minimum(indices, lcl_integer(INT64_MAX)) : indices;
}

/* `spread` lays the indices over the whole result, in which `axis` is where they vary. */
static lcl_array *gather(const lcl_array *array, const lcl_array *indices, const Layout *spread,
                         Axis axis, int origin) {
    if (axis.source_length == 0 && layout_size(spread) > 0) {
        lcx_fail(LCL_OUT_OF_RANGE, "take: every index is out of range for an empty axis");
        return NULL;
    }
    lcl_array *result = lcx_derive(array, array->node->dtype, NODE_GATHER, spread);
    if (!result) return NULL;
    result->node->axis = axis;
    result->node->shift = origin;
    return lcx_read_second(result, indices, spread, LCL_INT64);
}

static lcl_array *take(const lcl_array *array, const lcl_array *indices, int axis, int origin) {
    if (!(indices = checked_indices(array, indices, origin, "take"))) return NULL;
    const Layout *source = &array->layout;
    Layout spread = indices->layout, checked;
    if (source->ndim - 1 + spread.ndim > LCL_MAX_AXES)
        return lcx_refuse("take: the result would have more than %d axes", LCL_MAX_AXES);
    for (int n = 0; n < source->ndim; n++)
        if (n != axis)
            lcx_layout_insert_axis(&spread, n < axis ? n : spread.ndim, source->shape[n], 0);
    if (lcx_layout_init(&checked, "take", spread.ndim, spread.shape) != LCL_OK) return NULL;
    return gather(array, indices, &spread,
                  (Axis){lcl_size(indices), lcx_layout_span(source, axis + 1, source->ndim),
                         source->shape[axis]},
                  origin);
}

lcl_array *lcl_take(const lcl_array *array, const lcl_array *indices, int axis, int origin) {
    lcl_scope scope = lcl_scope_begin();
    const lcl_array *line = lcx_along(array, &axis, "take");
    return lcl_scope_return(scope, take(line, indices, axis, origin));
}

static lcl_array *take_along(const lcl_array *array, const lcl_array *indices, int axis,
                             int origin) {
    if (!(indices = checked_indices(array, indices, origin, "take_along_axis"))) return NULL;
    Layout shape = array->layout, spread = indices->layout;
    int64_t source_length = shape.shape[axis];
    shape.shape[axis] = 1;
    if (spread.ndim != shape.ndim || !lcx_layout_join(&shape, &spread))
        return lcx_refuse("take_along_axis: indices of shape %s don't match shape %s",
                          SHAPE_OF(&spread), SHAPE_OF(&array->layout));
    if (lcx_layout_init(&shape, "take_along_axis", shape.ndim, shape.shape) != LCL_OK) return NULL;
    lcx_layout_broadcast(&spread, &shape);
    Axis along = {shape.shape[axis], shape.strides[axis], source_length};
    shape.shape[axis] = source_length;
    array = lcl_broadcast_to(array, shape.ndim, shape.shape);
    return array ? gather(array, indices, &spread, along, origin) : NULL;
}

lcl_array *lcl_take_along_axis(const lcl_array *array, const lcl_array *indices, int axis,
                               int origin) {
    lcl_scope scope = lcl_scope_begin();
    const lcl_array *line = lcx_along(array, &axis, "take_along_axis");
    return lcl_scope_return(scope, take_along(line, indices, axis, origin));
}
