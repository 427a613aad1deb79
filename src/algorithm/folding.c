#include "algorithm/folding.h"

bool lcx_fold_dtype(lcl_operation operation, const lcl_array *array, const char *name,
                    lcl_dtype *dtype, lcl_value *identity) {
    *dtype = array->node->dtype;
    if ((operation == LCL_ADD || operation == LCL_MUL) && !is_inexact(*dtype))
        *dtype = lcl_dtype_kind(*dtype) == LCL_KIND_UNSIGNED ? LCL_UINT64 : LCL_INT64;
    if (operation != LCL_ADD && operation != LCL_MUL && !lcx_is_real(array, name)) return false;
    if (!lcx_identity(operation, *dtype, identity))
        return lcx_refuse("%s: can't fold with that operation", name);
    return lcx_operand_dtype(operation, array->context->default_float, dtype) == LCL_OK;
}

lcl_array *lcx_meet_initial(const lcl_array *array, const lcl_array *initial, const char *name) {
    if (!lcx_is_array(array, name) || !initial) return NULL;
    if (initial->node) return lcx_refuse("%s: the identity is a scalar, not an array", name);
    return lcl_astype(array, lcx_promote_scalar(array->node->dtype, initial->scalar.kind,
                                                array->context->default_float));
}
