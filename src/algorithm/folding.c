#include "algorithm/folding.h"

#include "array/call.h"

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

bool lcx_operator_dtype(const lcl_operator *combine, const lcl_array *array, const char *name,
                        lcl_dtype *dtype) {
    if (!lcx_is_operator(combine, name)) return false;
    *dtype = parameter_dtype(combine->function, 0, array);
    const lcl_definition *definition = &combine->function->definition;
    if (definition->results[0] != LCL_ANY_DTYPE && definition->results[0] != *dtype)
        return lcx_refuse("%s: the operator takes %s, but gives %s", name, lcl_dtype_name(*dtype),
                          lcl_dtype_name(definition->results[0]));
    if (combine->extra_count > LCL_MAX_EXTRAS)
        return lcx_refuse("%s: the operator uses more than %d other values", name, LCL_MAX_EXTRAS);
    for (int n = 0; n < combine->extra_count; n++)
        if (combine->extras[n]->node || definition->parameters[2 + n].passing != LCL_ELEMENT ||
            is_complex(parameter_dtype(combine->function, 2 + n, array)))
            return lcx_refuse("%s: the operator can use other real numbers, but no array", name);
    return lcx_supports(array->context, *dtype, name) && lcx_can_cast(array, *dtype, name);
}

/* A node has no room for more operands, so a larger one takes its place. */
static Node *with_operator(const Node *plain, const lcl_operator *combine) {
    Node *node = lcx_node_create(plain->kind, plain->dtype, plain->size,
                                 plain->operand_count + combine->extra_count);
    if (!node) return NULL;
    node->fold = plain->fold;
    node->axis = plain->axis;
    node->backwards = plain->backwards;
    for (const Operand *old = plain->operands; old < plain->operands + plain->operand_count; old++)
        lcx_node_read(node, old->node, &old->layout, old->dtype);
    bool sound = (node->routine = lcx_specialise(combine->function, node->dtype));
    for (int n = 0; sound && n < combine->extra_count; n++)
        sound = lcx_node_add_scalar(node, combine->extras[n]->scalar,
                                    node->routine->definition.parameters[2 + n].dtype) == LCL_OK;
    if (sound) node->checks_indices |= lcx_routine_can_fail(node->routine);
    else lcx_node_release(node);
    return sound ? node : NULL;
}

lcl_array *lcx_fold_with(lcl_array *fold, const lcl_operator *combine) {
    if (!fold || !combine) return fold;
    context_lock(fold->context);
    Node *node = with_operator(fold->node, combine);
    if (node) {
        lcx_node_release(fold->node);
        fold->node = node;
    }
    context_unlock(fold->context);
    return node ? fold : NULL;
}

lcl_array *lcx_combine(const lcl_operator *combine, const lcl_array *a, const lcl_array *b) {
    const lcl_array *arguments[2 + LCL_MAX_EXTRAS] = {a, b};
    for (int n = 0; n < combine->extra_count; n++) arguments[2 + n] = combine->extras[n];
    lcl_array *result;
    lcl_call(combine->function, arguments, 2 + combine->extra_count, &result);
    return result;
}
