/* What the parts of lcl_expr share. It builds nodes as it parses, within a scope. */
#ifndef LCX_EXPR_H
#define LCX_EXPR_H

#include "array/handle.h"
#include "luacl/custom.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL,
    TOKEN_BAD
} TokenKind;

/* A piece of the text. A string's includes its quotes. */
typedef struct {
    TokenKind kind;
    const char *start;
    int length;
} Token;

#define TOKEN_TEXT(token) (int)smaller((token).length, 60), (token).start /* for "%.*s" */

/* expr_tokens.c */

/* The first token at or after `at`. */
Token lcx_next_token(const char *at);

bool lcx_token_is(Token token, const char *text);

/* Reads a numeral as Lua does, in any locale. */
lcl_status lcx_token_number(Token token, lcl_value *value);

/* expr_functions.c */

typedef enum {
    OPTION_AXIS,
    OPTION_KEEPDIMS,
    OPTION_DDOF,
    OPTION_EXCLUSIVE,
    OPTION_REVERSE,
    OPTION_DESCENDING,
    OPTION_COUNT
} Option;

extern const char *const lcx_option_names[OPTION_COUNT];

#define MAX_CALL_VALUES 4

/* A call: values, then perhaps a string, a table of options or a list of numbers. */
typedef struct {
    lcl_context *context;
    Token name;
    bool from_math; /* it was written math.NAME */
    const lcl_array *values[MAX_CALL_VALUES];
    int count;
    Token string;
    lcl_value list[LCL_MAX_AXES];
    int list_count;
    unsigned given; /* a bit for each option */
    lcl_value options[OPTION_COUNT];
} ExprCall;

bool lcx_expr_knows(Token name);

lcl_array *lcx_expr_call(ExprCall *call);

/* lcl_apply, except that scalars alone give a scalar, as Lua's numbers would. */
lcl_array *lcx_expr_apply(lcl_context *context, lcl_operation operation,
                          const lcl_array *const *operands);

lcl_array *lcx_expr_index(const lcl_array *array, const lcl_array *index);

/* `value` if it is an array, or else one with no axes. */
const lcl_array *lcx_expr_array(lcl_context *context, const lcl_array *value);

#endif
