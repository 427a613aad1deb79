/* The operation table and its type rules, which luacl/elementwise.h explains. */
#ifndef LCX_OPERATION_H
#define LCX_OPERATION_H

#include "graph/dtype.h"
#include "luacl/elementwise.h"

#define MAX_OPERANDS 3

typedef enum {
    RULE_ANY,
    RULE_NUMBER,
    RULE_WIDENED,
    RULE_BITS,
    RULE_SHIFT,
    RULE_FLOAT,
    RULE_LIBRARY,
    RULE_COMPARE,
    RULE_INSPECT,
    RULE_CHOICE,
    RULE_PART,
    RULE_ANGLE,
    RULE_PAIR
} TypeRule;

typedef struct {
    const char *name;
    int arity;
    TypeRule rule;
    int cost, complex_cost;
} OperationRow;

extern const OperationRow lcx_operations[LCL_OPERATION_COUNT];

/* Turns the promoted type of the operands into the one that the operation computes in. */
lcl_status lcx_operand_dtype(lcl_operation operation, lcl_dtype default_float, lcl_dtype *dtype);

lcl_dtype lcx_result_dtype(lcl_operation operation, lcl_dtype operands);

/* The value that leaves any other as it is. False if the operation is not one to fold with. */
bool lcx_identity(lcl_operation operation, lcl_dtype dtype, lcl_value *identity);

#endif
