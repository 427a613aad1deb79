/* What reductions and scans share. */
#ifndef LCX_FOLDING_H
#define LCX_FOLDING_H

#include "array/handle.h"

/* The type that a fold of `dtype` is computed in, and its identity. False if the operation is not
 * one to fold that type with. */
bool lcx_fold_dtype(lcl_operation operation, const lcl_array *array, const char *name,
                    lcl_dtype *dtype, lcl_value *identity);

/* `array` as the type that it has when folded together with the scalar `initial`. */
lcl_array *lcx_meet_initial(const lcl_array *array, const lcl_array *initial, const char *name);

/* The inclusive scan of an axis that is not empty, computed in `dtype`. */
lcl_array *lcx_scan_as(const lcl_array *array, lcl_operation operation, int axis, lcl_dtype dtype);

/* A view with the axes that `options` reduces gathered into a last one, and the result's shape.
 * Call it within a scope. */
lcl_array *lcx_reduced_last(const lcl_array *array, const lcl_reduce_options *options,
                            const char *name, Layout *shape);

#endif
