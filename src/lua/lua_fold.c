/* Reductions and scans. */
#include "lua/custom.h"

#define REDUCTION_VARIANT(name) REDUCE_##name,
enum { LCL_REDUCTIONS(REDUCTION_VARIANT) };

#define SCAN_VARIANT(name, OPERATION) SCAN_##name,
enum { LCL_SCANS(SCAN_VARIANT) };

bool lcx_check_reduce_options(const Call *call, int index, const lcl_array *array, bool takes_ddof,
                              lcl_reduce_options *options) {
    lua_State *L = call->L;
    *options = (lcl_reduce_options){0};
    if (lua_isnil(L, index)) return false;
    if (lcx_push_axis(call, index,
                      takes_ddof ? KEYS("axis", "keepdims", "ddof") : KEYS("axis", "keepdims"))) {
        Integers axes = lcx_check_integers(call, -1, "the axis");
        if (axes.count == 0) lcx_raise(call, "the list of axes is empty");
        for (; options->axis_count < axes.count; lua_pop(L, 1)) {
            lua_pushinteger(L, axes.at[options->axis_count]);
            options->axes[options->axis_count++] = lcx_check_axis(call, -1, lcl_ndim(array));
        }
    }
    if (lcx_push_option(L, index, "ddof")) options->ddof = lcx_check_number(call, -1, "ddof");
    options->keepdims = lcx_boolean_option(call, index, "keepdims");
    return options->axis_count > 0 || lcx_push_option(L, index, "keepdims");
}

int lcx_return_reduced(const Call *call, bool as_array) {
    if (!as_array) return lcx_return_item(call);
    return lcx_pushed_array(call) ? 1 : FAILED;
}

#define REDUCTION_FUNCTION(name) lcl_##name,

static lcl_array *reduce(int variant, const lcl_array *array, const lcl_reduce_options *options) {
    static lcl_array *(*const functions[])(const lcl_array *, const lcl_reduce_options *) = {
        LCL_REDUCTIONS(REDUCTION_FUNCTION)};
    lcl_array *result = functions[variant](array, options);
    return variant == REDUCE_argmin || variant == REDUCE_argmax ? lcl_add(result, lcl_integer(1))
                                                                : result;
}

static int reduce_named(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    lcl_reduce_options options;
    bool as_array = lcx_check_reduce_options(
        call, 2, array, call->variant == REDUCE_var || call->variant == REDUCE_std, &options);
    PUSH_ARRAY(call, reduce(call->variant, array, &options));
    return lcx_return_reduced(call, as_array);
}

lcl_operation lcx_check_operation(const Call *call, int index) {
    static const lcl_operation operations[] = {LCL_ADD,     LCL_MUL,    LCL_MINIMUM, LCL_MAXIMUM,
                                               LCL_BIT_AND, LCL_BIT_OR, LCL_BIT_XOR};
    return operations[lcx_check_choice(call, index, "the operation",
                                       KEYS("add", "mul", "min", "max", "and", "or", "xor"))];
}

static int reduce_with(const Call *call) {
    LuaOperator own;
    bool is_own =
        lcx_test_operator(call, (OperatorUse){.function = 2, .array = 1, .identity = 3}, &own);
    lcl_array *array = lcx_check_array(call, 1);
    lcl_operation operation = is_own ? LCL_ADD : lcx_check_operation(call, 2);
    lcl_value identity = lcx_check_value(call, 3, "the identity");
    lcl_reduce_options options;
    bool as_array = lcx_check_reduce_options(call, 4, array, false, &options);
    PUSH_ARRAY(call,
               is_own ? lcl_reduce_with(array, lcx_operator(&own), lcl_scalar(identity), &options)
                      : lcl_reduce(array, operation, lcl_scalar(identity), &options));
    return lcx_return_reduced(call, as_array);
}

/* lcl_dot keeps to the fused reduction, so that C programs need no library for it. */
static int dot(const Call *call) {
    lcl_array *a = lcx_check_array(call, 1), *b = lcx_check_array(call, 2);
    bool matrices = lcl_ndim(a) == 2 && lcl_ndim(b) == 2 && lcl_shape(a)[1] == lcl_shape(b)[0];
    PUSH_ARRAY(call, matrices ? lcl_matmul(a, b) : lcl_dot(a, b));
    return lcx_return_reduced(call,
                              !lcx_pushed_array(call) || lcl_ndim(lcx_pushed_array(call)) > 0);
}

/* Returns the flags. */
static int check_scan_options(const Call *call, int index, const lcl_array *array, int *axis) {
    *axis = lcx_optional_axis(call, index, KEYS("axis", "exclusive", "reverse"), lcl_ndim(array),
                              LCL_NO_AXIS);
    return (lcx_boolean_option(call, index, "exclusive") ? LCL_EXCLUSIVE : 0) |
           (lcx_boolean_option(call, index, "reverse") ? LCL_REVERSE : 0);
}

#define SCAN_FUNCTION(name, OPERATION) lcl_##name,

static int scan_named(const Call *call) {
    static lcl_array *(*const functions[])(const lcl_array *, int,
                                           int) = {LCL_SCANS(SCAN_FUNCTION)};
    lcl_array *array = lcx_check_array(call, 1);
    int axis, flags = check_scan_options(call, 2, array, &axis);
    RETURN_ARRAY(call, functions[call->variant](array, axis, flags));
}

static int scan_with(const Call *call) {
    LuaOperator own;
    bool is_own =
        lcx_test_operator(call, (OperatorUse){.function = 2, .array = 1, .identity = 3}, &own);
    lcl_array *array = lcx_check_array(call, 1);
    lcl_operation operation = is_own ? LCL_ADD : lcx_check_operation(call, 2);
    lcl_value identity = lcx_check_value(call, 3, "the identity");
    int axis, flags = check_scan_options(call, 4, array, &axis);
    RETURN_ARRAY(
        call, is_own ? lcl_scan_with(array, lcx_operator(&own), lcl_scalar(identity), axis, flags)
                     : lcl_scan(array, operation, lcl_scalar(identity), axis, flags));
}

#define REDUCTION_BINDING(name) {#name, reduce_named, 2, REDUCE_##name},
#define SCAN_BINDING(name, OPERATION) {#name, scan_named, 2, SCAN_##name},

const Binding lcx_fold_methods[] = {
    {"reduce", reduce_with, 4, 0},
    {"scan", scan_with, 4, 0},
    {"dot", dot, 2, 0},
    LCL_REDUCTIONS(REDUCTION_BINDING) LCL_SCANS(SCAN_BINDING){0},
};
