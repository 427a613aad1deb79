/* Weighing each window of an array, product by product. */
#ifndef LCX_WEIGH_H
#define LCX_WEIGH_H

#include "array/handle.h"

/* The shape of the results, with the strides of their windows in `extended`. */
static inline Layout places_in(const lcl_array *extended, const Layout *kernel) {
    Layout places = extended->layout;
    for (int axis = 0; axis < places.ndim; axis++) places.shape[axis] -= kernel->shape[axis] - 1;
    return places;
}

/* The convolution wherever `kernel` lies within `extended`, which has its type. Products count only
 * where `present`, unless it is NULL, is true. Call it within a scope. */
lcl_array *lcx_weigh_windows(lcl_array *extended, const lcl_array *kernel,
                             const lcl_array *present);

#endif
