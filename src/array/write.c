/* Writing arrays and views. */
#include "array/handle.h"

lcl_array *lcx_conform(const lcl_array *values, const lcl_array *place, const char *name) {
    if (!values || !place) return NULL;
    const Layout *shape = &place->layout;
    if (!values->node) {
        Element element;
        if (lcl_value_store(values->scalar, place->node->dtype, &element) == LCL_OK)
            return lcl_full(place->context, values->scalar, place->node->dtype, shape->ndim,
                            shape->shape);
        lcx_blame(name);
        return NULL;
    }
    if (values->context != place->context)
        return lcx_refuse("%s: the arrays are in different contexts", name);
    if (!lcx_can_cast(values, place->node->dtype, name)) return NULL;
    Layout layout = values->layout;
    while (layout.ndim > shape->ndim && layout.shape[0] == 1) lcx_layout_remove_axis(&layout, 0);
    if (!lcx_layout_broadcast(&layout, shape))
        return lcx_refuse("%s: shape %s doesn't broadcast to %s", name, SHAPE_OF(&values->layout),
                          SHAPE_OF(shape));
    return lcl_astype(lcx_view(values, &layout), place->node->dtype);
}

lcl_status lcx_write_place(lcl_array *place, const lcl_array *values, bool adding,
                           const char *name) {
    lcl_array *value = lcx_conform(values, place, name);
    if (!value) return lcx_failure();
    context_lock(place->context);
    lcl_status status = lcx_write(place->context, place->node, value->node, adding);
    context_unlock(place->context);
    return status;
}

lcl_status lcl_assign(lcl_array *array, const lcl_array *values) {
    if (!lcx_is_writable(array, "assign")) return lcx_failure();
    lcl_scope scope = lcl_scope_begin();
    lcl_status status = lcx_write_place(lcl_copy(array), values, false, "assign");
    lcl_scope_end(scope);
    return status;
}

static lcl_status start_write(lcl_array *array, const void *data, size_t bytes) {
    TRY(lcx_open_gate(array->context, array->node, &array->layout, NULL));
    size_t offset = (size_t)array->layout.offset * lcl_dtype_size(array->node->dtype);
    return lcx_storage_write(storage_of(array->node), (Copy){NULL, offset, bytes, (void *)data});
}

lcl_status lcl_write_async(lcl_array *array, const void *data, size_t bytes) {
    if (!lcx_is_writable(array, "write")) return lcx_failure();
    TRY(lcx_check_bytes(array, bytes, "write"));
    if (!lcx_layout_is_contiguous(&array->layout)) {
        lcl_array *values = lcl_from_data(array->context, data, array->node->dtype,
                                          array->layout.ndim, array->layout.shape);
        lcl_status status = lcl_assign(array, values);
        lcl_release(values);
        return status;
    }
    context_lock(array->context);
    lcl_status status = start_write(array, data, bytes);
    context_unlock(array->context);
    return status;
}
