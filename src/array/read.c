/* Evaluating arrays, and copying them out. */
#include "array/handle.h"
#include "base/large.h"
#include "runtime/watch.h"

#include <stdlib.h>

#define BATCH 64
#define PIECE_BYTES (INT64_C(8) << 20)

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

/* Whether evaluating the array's node leaves its elements side by side, and computes no others. */
static bool is_in_order(const lcl_array *array) {
    context_lock(array->context);
    bool is_stored = array->node->result;
    context_unlock(array->context);
    return lcx_layout_is_contiguous(&array->layout) &&
           (is_stored || lcl_size(array) == array->node->size);
}

/* A view that is strided, or part of an expression, is computed on its own. */
static lcl_status read_view(const lcl_array *array, void *data, size_t bytes, bool waits) {
    Node *node = array->node;
    bool direct = is_in_order(array);
    size_t offset = direct ? (size_t)array->layout.offset * lcl_dtype_size(node->dtype) : 0;
    node = direct ? node_retain(node) : lcx_node_copy(node, &array->layout, node->dtype);
    lcl_status status = node ? lcx_evaluate(array->context, &node, 1) : lcx_failure();
    if (node && status == LCL_OK)
        status = lcx_storage_read(storage_of(node), (Copy){NULL, offset, bytes, data, waits});
    lcx_node_release(node);
    return status;
}

lcl_status lcx_check_bytes(const lcl_array *array, size_t bytes, const char *name) {
    if (!lcx_is_array(array, name)) return lcx_failure();
    if (bytes == bytes_of(array)) return LCL_OK;
    return lcx_fail(LCL_INVALID, "%s: the array has %zu bytes, not %zu", name, bytes_of(array),
                    bytes);
}

static lcl_status read_array(const lcl_array *array, void *data, size_t bytes, bool waits) {
    TRY(lcx_check_bytes(array, bytes, "read"));
    context_lock(array->context);
    lcl_status status = read_view(array, data, bytes, waits);
    context_unlock(array->context);
    return status;
}

lcl_status lcl_read(const lcl_array *array, void *data, size_t bytes) {
    return read_array(array, data, bytes, true);
}

lcl_status lcl_read_async(const lcl_array *array, void *data, size_t bytes) {
    return read_array(array, data, bytes, false);
}

lcl_status lcx_read_range(const lcl_array *vector, int64_t start, int64_t end, void *data) {
    lcl_array *part = lcl_slice(vector, 0, start, end, 1);
    size_t bytes = (size_t)(end - start) * lcl_dtype_size(vector->node->dtype);
    lcl_status status = lcl_read(part, data, bytes);
    lcl_release(part);
    return status;
}

static lcl_status pass_pieces(const lcl_array *flat, void *piece, PieceTaker *take, void *data) {
    int64_t size = (int64_t)lcl_dtype_size(flat->node->dtype), count = lcl_size(flat);
    Progress progress;
    lcx_progress_begin(&progress, "copy", (double)count * (double)size);
    lcl_status status = LCL_OK;
    for (int64_t start = 0; start < count && status == LCL_OK; start += PIECE_BYTES / size) {
        int64_t end = smaller(start + PIECE_BYTES / size, count);
        status = lcx_read_range(flat, start, end, piece);
        if (status == LCL_OK) status = take(data, piece, (size_t)((end - start) * size));
        if (status == LCL_OK) status = lcx_progress_add(&progress, PIECE_BYTES);
    }
    return lcx_progress_end(&progress, status);
}

lcl_status lcx_read_in_pieces(const lcl_array *array, PieceTaker *take, void *data) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *flat = lcl_flatten(is_in_order(array) ? array : lcl_copy(array));
    void *piece = lcx_allocate_large((size_t)clamped((int64_t)bytes_of(array), 1, PIECE_BYTES));
    lcl_status status = flat && piece ? lcl_eval(&flat, 1) : lcx_failure();
    if (flat && status == LCL_OK) status = pass_pieces(flat, piece, take, data);
    free(piece);
    lcl_scope_end(scope);
    return status;
}

typedef struct {
    const lcl_array *array;
    size_t filled;
} Filling;

static lcl_status append_piece(void *data, const void *piece, size_t bytes) {
    Filling *filling = data;
    lcl_context *context = filling->array->context;
    context_lock(context);
    lcl_status status =
        lcx_storage_write(storage_of(filling->array->node),
                          (Copy){NULL, filling->filled, bytes, (void *)piece, true});
    context_unlock(context);
    filling->filled += bytes;
    return status;
}

lcl_array *lcl_to(const lcl_array *array, lcl_context *context) {
    if (!lcx_is_array(array, "to") || !lcx_supports(context, array->node->dtype, "to")) return NULL;
    if (context == array->context) return lcl_copy(array);
    lcl_array *moved = lcx_allocate_array(context, array->node->dtype, &array->layout);
    if (moved && lcx_read_in_pieces(array, append_piece, &(Filling){moved}) == LCL_OK) return moved;
    lcl_release(moved);
    return NULL;
}
