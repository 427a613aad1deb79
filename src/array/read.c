/* Evaluating arrays, and copying them out. */
#include "array/handle.h"

#include <stdlib.h>

#define BATCH 64

/* Evaluates, or explains if there is a `text`. Neighbours in one context go together. */
static lcl_status evaluate(lcl_array *const *arrays, int count, Text *text) {
    for (int n = 0; n < count; n++)
        if (!lcx_is_array(arrays[n], text ? "explain" : "eval")) return lcx_failure();
    for (int n = 0; n < count;) {
        lcl_context *context = arrays[n]->context;
        Node *nodes[BATCH];
        int taken = 0;
        while (n < count && taken < BATCH && arrays[n]->context == context)
            nodes[taken++] = arrays[n++]->node;
        context_lock(context);
        lcl_status status =
            text ? lcx_explain(context, nodes, taken, text) : lcx_evaluate(context, nodes, taken);
        context_unlock(context);
        TRY(status);
    }
    return LCL_OK;
}

lcl_status lcl_eval(lcl_array *const *arrays, int count) { return evaluate(arrays, count, NULL); }

char *lcl_explain(lcl_array *const *arrays, int count) {
    Text text = {0};
    if (evaluate(arrays, count, &text) == LCL_OK) return lcx_text_finish(&text);
    free(text.data);
    return NULL;
}

/* A view that is strided, or part of an expression, is computed on its own. */
static lcl_status read_view(const lcl_array *array, void *data, size_t bytes) {
    Node *node = array->node;
    bool direct =
        lcx_layout_is_contiguous(&array->layout) && (node->result || lcl_size(array) == node->size);
    size_t offset = direct ? (size_t)array->layout.offset * lcl_dtype_size(node->dtype) : 0;
    node = direct ? node_retain(node) : lcx_node_copy(node, &array->layout, node->dtype);
    lcl_status status = node ? lcx_evaluate(array->context, &node, 1) : lcx_failure();
    if (node && status == LCL_OK) status = lcx_storage_read(storage_of(node), offset, data, bytes);
    lcx_node_release(node);
    return status;
}

static size_t bytes_of(const lcl_array *array) {
    return (size_t)lcl_size(array) * lcl_dtype_size(array->node->dtype);
}

lcl_status lcl_read(const lcl_array *array, void *data, size_t bytes) {
    if (!lcx_is_array(array, "read")) return lcx_failure();
    if (bytes != bytes_of(array))
        return lcx_fail(LCL_INVALID, "read: the array has %zu bytes, not %zu", bytes_of(array),
                        bytes);
    context_lock(array->context);
    lcl_status status = read_view(array, data, bytes);
    context_unlock(array->context);
    return status;
}

lcl_array *lcl_to(const lcl_array *array, lcl_context *context) {
    if (!lcx_is_array(array, "to") || !lcx_supports(context, array->node->dtype, "to")) return NULL;
    if (context == array->context) return lcl_copy(array);
    void *data = lcx_allocate(bytes_of(array));
    bool has_data = data && lcl_read(array, data, bytes_of(array)) == LCL_OK;
    lcl_array *moved = has_data ? lcl_from_data(context, data, array->node->dtype,
                                                array->layout.ndim, array->layout.shape)
                                : NULL;
    free(data);
    return moved;
}
