#include "graph/operation.h"

#include "base/error.h"

#include <math.h>

#define OPERATION_ROW(NAME, name, operands, RULE, cost, complex_cost) \
    {#name, operands, RULE_##RULE, cost, complex_cost},
const OperationRow lcx_operations[] = {LCL_OPERATIONS(OPERATION_ROW)};

const char *lcl_operation_name(lcl_operation operation) { return lcx_operations[operation].name; }

int lcl_operation_arity(lcl_operation operation) { return lcx_operations[operation].arity; }

lcl_status lcx_operand_dtype(lcl_operation operation, lcl_dtype default_float, lcl_dtype *dtype) {
    const OperationRow *row = &lcx_operations[operation];
    TypeRule rule = row->rule;
    if (rule == RULE_NUMBER && *dtype == LCL_BOOL)
        return lcx_fail(LCL_INVALID, "%s: not defined for bool; use ~, or astype first", row->name);
    if (is_complex(*dtype) ? !row->complex_cost
                           : is_float(*dtype) && (rule == RULE_BITS || rule == RULE_SHIFT))
        return lcx_fail(LCL_INVALID, "%s: not defined for %s", row->name, lcl_dtype_name(*dtype));
    if ((rule == RULE_WIDENED || rule == RULE_SHIFT) && *dtype == LCL_BOOL) *dtype = LCL_INT8;
    if (is_inexact(*dtype)) return LCL_OK;
    if (rule == RULE_FLOAT || rule == RULE_LIBRARY || rule == RULE_ANGLE || rule == RULE_PAIR)
        *dtype = default_float;
    if (rule == RULE_INSPECT) *dtype = LCL_FLOAT32;
    return LCL_OK;
}

lcl_dtype lcx_result_dtype(lcl_operation operation, lcl_dtype operands) {
    TypeRule rule = lcx_operations[operation].rule;
    if (rule == RULE_PART || rule == RULE_ANGLE) return part_dtype(operands);
    if (rule == RULE_PAIR) return complex_dtype(operands);
    return rule == RULE_COMPARE || rule == RULE_INSPECT ? LCL_BOOL : operands;
}

bool lcx_identity(lcl_operation operation, lcl_dtype dtype, lcl_value *identity) {
    bool is_signed = lcl_dtype_kind(dtype) == LCL_KIND_SIGNED;
    switch (operation) {
    case LCL_ADD:
    case LCL_BIT_OR:
    case LCL_BIT_XOR: *identity = integer_value(0); break;
    case LCL_MUL: *identity = integer_value(1); break;
    case LCL_BIT_AND: *identity = is_signed ? integer_value(-1) : lcx_dtype_greatest(dtype); break;
    case LCL_MINIMUM: *identity = lcx_dtype_greatest(dtype); break;
    case LCL_MAXIMUM: *identity = lcx_dtype_least(dtype); break;
    case LCL_FMIN: *identity = is_float(dtype) ? real_value(NAN) : lcx_dtype_greatest(dtype); break;
    case LCL_FMAX: *identity = is_float(dtype) ? real_value(NAN) : lcx_dtype_least(dtype); break;
    default: return false;
    }
    return true;
}
