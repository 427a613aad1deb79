/* Reading and writing one element. */
#include "array/handle.h"

/* A few elements of a large expression are computed on their own. A loop over it soon has it all
 * computed, if that fits. */
#define LARGE_BYTES (16 << 20)
#define MAX_PARTIAL_READS 64

/* Where the element at `index` lies in the array's node, as a layout with no axes. */
static lcl_status locate(const lcl_array *array, const int64_t *index, Layout *element) {
    element->ndim = 0;
    element->offset = array->layout.offset;
    for (int axis = 0; axis < array->layout.ndim; axis++) {
        int64_t position = index[axis];
        if (!lcx_resolve_index(&position, array->layout.shape[axis])) return LCL_OUT_OF_RANGE;
        element->offset += position * array->layout.strides[axis];
    }
    return LCL_OK;
}

static lcl_status get_stored(lcl_context *context, Node *node, int64_t position, lcl_value *value) {
    if (!node->result) TRY(lcx_evaluate(context, &node, 1));
    const void *element = lcx_storage_element(
        storage_of(node), (size_t)position * lcl_dtype_size(node->dtype), false);
    if (!element) return lcx_failure();
    *value = lcl_value_load(node->dtype, element);
    return LCL_OK;
}

static bool is_better_left_lazy(const lcl_context *context, Node *node) {
    if (node->result || node_bytes(node) < LARGE_BYTES) return false;
    return (uint64_t)node_bytes(node) > context->totals.memory_limit / 2 ||
           node->notes.partial_reads++ < MAX_PARTIAL_READS;
}

static lcl_status get(lcl_context *context, Node *node, const Layout *element, lcl_value *value) {
    if (!is_better_left_lazy(context, node))
        return get_stored(context, node, element->offset, value);
    Node *alone = lcx_node_copy(node, element, node->dtype);
    lcl_status status = alone ? get_stored(context, alone, 0, value) : lcx_failure();
    lcx_node_release(alone);
    return status;
}

lcl_status lcl_get(const lcl_array *array, const int64_t *index, lcl_value *value) {
    Layout element;
    if (!lcx_is_array(array, "get")) return lcx_failure();
    TRY(locate(array, index, &element));
    context_lock(array->context);
    lcl_status status = get(array->context, array->node, &element, value);
    context_unlock(array->context);
    return status;
}

lcl_status lcl_item(const lcl_array *array, lcl_value *value) {
    static const int64_t first[LCL_MAX_AXES];
    if (!array) return lcx_failure();
    if (lcl_size(array) != 1)
        return lcx_fail(LCL_INVALID, "item: needs one element, not shape %s",
                        SHAPE_OF(&array->layout));
    if (array->node) return lcl_get(array, first, value);
    *value = array->scalar;
    return LCL_OK;
}

static lcl_status set(lcl_context *context, Node *node, const Layout *element, lcl_value value) {
    if (!node->result || node->readers) TRY(lcx_open_gate(context, node, element, NULL));
    void *place = lcx_storage_element(storage_of(node),
                                      (size_t)element->offset * lcl_dtype_size(node->dtype), true);
    if (!place) return lcx_failure();
    return lcl_value_store(value, node->dtype, place) == LCL_OK ? LCL_OK : lcx_blame("assign");
}

lcl_status lcl_set(lcl_array *array, const int64_t *index, lcl_value value) {
    Layout element;
    if (!lcx_is_writable(array, "assign")) return lcx_failure();
    TRY(locate(array, index, &element));
    context_lock(array->context);
    lcl_status status = set(array->context, array->node, &element, value);
    context_unlock(array->context);
    return status;
}
