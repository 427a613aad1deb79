/* The bindings of users' own kernels. */
#ifndef LCX_CUSTOM_H
#define LCX_CUSTOM_H

#include "lua/options.h"

#define FUNCTION_TYPE "luacl.function"
#define STATEMENTS_TYPE "luacl.elementwise"
#define PROGRAM_TYPE "luacl.program"
#define KERNEL_TYPE "luacl.kernel"

extern const Binding lcx_function_functions[], lcx_text_functions[], lcx_program_functions[];
extern const Binding lcx_function_metamethods[], lcx_statements_metamethods[],
    lcx_program_metamethods[], lcx_kernel_metamethods[];

/* The module "luacl.native", for the compiler of Lua functions. Scripts must not reach it. */
extern const Binding lcx_native_functions[];

/* Up to LCL_MAX_PARAMETERS values from the stack. */
typedef struct {
    int count;
    LuaOperand operands[LCL_MAX_PARAMETERS];
    const lcl_array *arrays[LCL_MAX_PARAMETERS];
} LuaArguments;

/* Reads the values from `first` to the top of the stack. */
void lcx_check_arguments(const Call *call, int first, LuaArguments *arguments);

/* Call it within a scope. */
const lcl_array *const *lcx_argument_arrays(LuaArguments *arguments);

typedef struct {
    LuaArguments extras;
    lcl_operator whole;
} LuaOperator;

typedef struct {
    int function, array, identity; /* places on the stack; the last may be 0 */
    bool is_order;
} OperatorUse;

/* Whether the value is a user's function, which it then readies for the array's elements. That runs
 * Lua code, so fetch arrays only afterwards. */
bool lcx_test_operator(const Call *call, OperatorUse use, LuaOperator *found);

/* Call it within a scope. */
const lcl_operator *lcx_operator(LuaOperator *found);

#endif
