#include "algorithm/passes.h"

lcl_array *lcx_buffer(lcl_context *context, lcl_dtype dtype, int64_t count) {
    return lcx_allocate_array(context, dtype, &(Layout){1, 0, {count}, {1}});
}

lcl_array *lcx_zeroed_buffer(lcl_context *context, lcl_dtype dtype, int64_t count) {
    lcl_array *zeros = lcl_zeros(context, dtype, 1, &count);
    return lcl_eval(&zeros, 1) == LCL_OK ? zeros : NULL;
}

lcl_array *lcx_upload(lcl_context *context, const void *data, size_t bytes) {
    return lcl_from_data(context, data, LCL_UINT8, 1, (int64_t[]){(int64_t)bytes});
}

lcl_status lcx_launch(lcl_context *context, const Pass *pass, const lcl_array *const *inputs,
                      int count) {
    Node *nodes[MAX_PASS_INPUTS];
    for (int n = 0; n < count; n++) {
        lcl_array *copy = lcl_copy(inputs[n]);
        if (!copy) return lcx_failure();
        nodes[n] = copy->node;
    }
    context_lock(context);
    lcl_status status = lcx_step_pass(context, pass, nodes, count);
    context_unlock(context);
    return status;
}

/* An odd step doesn't keep to a few columns of a table whose width is a power of two. */
lcl_array *lcx_sample(const lcl_array *line, int64_t count) {
    if (!line) return NULL;
    int64_t size = lcl_size(line), step = (size / count - 1) | 1,
            start = (size - (count - 1) * step) / 2;
    return lcl_slice(line, 0, start, start + (count - 1) * step + 1, step);
}
