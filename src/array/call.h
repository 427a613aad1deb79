/* What applying a user's function to arrays shares with looping and folding. Messages start with
 * `name`. */
#ifndef LCX_CALL_H
#define LCX_CALL_H

#include "array/handle.h"

/* The routine with `dtype` in place of LCL_ANY_DTYPE. The caller releases it. */
Routine *lcx_specialise(const Routine *routine, lcl_dtype dtype);

/* The type that parameter `number` has when the routine folds or orders `array`. */
static inline lcl_dtype parameter_dtype(const Routine *routine, int number,
                                        const lcl_array *array) {
    lcl_dtype dtype = routine->definition.parameters[number].dtype;
    return dtype == LCL_ANY_DTYPE ? array->node->dtype : dtype;
}

/* Whether it is a function of two like elements and its extras, with one result. */
bool lcx_is_operator(const lcl_operator *candidate, const char *name);

#endif
