/* A Fourier transform along one axis, as each kind of device computes it. */
#ifndef LCX_TRANSFORM_H
#define LCX_TRANSFORM_H

#include "array/handle.h"

typedef struct {
    int64_t outer, length, inner; /* the signal's shape; the middle axis, above 1, is transformed */
    lcl_dtype dtype;              /* complex */
    bool inverse;                 /* which divides by the length */
    /* The signal is real, and its spectrum has length / 2 + 1 positions; the imaginary
     * parts of the first and last are ignored. The length is even and above 2; `inner` is 1. */
    bool real;
} Transform;

static inline lcl_dtype transform_output_dtype(const Transform *transform) {
    return transform->real && transform->inverse ? part_dtype(transform->dtype) : transform->dtype;
}

static inline int64_t transform_output_length(const Transform *transform) {
    return transform->real && !transform->inverse ? transform->length / 2 + 1 : transform->length;
}

/* Whether an array is all of its node, in order. */
static inline bool is_whole(const lcl_array *array) {
    return lcx_layout_is_contiguous(&array->layout) && lcl_size(array) == array->node->size;
}

/* Each takes the elements of `input`, which has the right type, in row-major order, and gives the
 * results on one axis. Call them within a scope. */
lcl_array *lcx_transform_cpu(const Transform *transform, const lcl_array *input);
lcl_array *lcx_transform_gpu(const Transform *transform, const lcl_array *input);

/* The least even length from `least` up whose factors are 2, 3 and 5. */
int64_t lcx_quick_length(int64_t least);

#endif
