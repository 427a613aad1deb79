/* Products of large float or complex matrices, as each kind of device computes them. */
#ifndef LCX_PRODUCT_H
#define LCX_PRODUCT_H

#include "array/handle.h"

/* Each multiplies [batch][rows][depth] by [batch][depth][columns], which have one type and aren't
 * empty, and gives the results in row-major order. Call them within a scope. */
lcl_array *lcx_product_cpu(const lcl_array *a, const lcl_array *b);
lcl_array *lcx_product_gpu(const lcl_array *a, const lcl_array *b);

#endif
