/* Users' functions: cl.define, and the way from cl.fn and cl.parallel_for to the core. */
#include "lua/custom.h"
#include "lua/scripts.h"

#define COMPILER "luacl.fn"

typedef struct {
    lcl_function *function; /* NULL once collected */
    int result_count;
} Function;

static Function *push_function(lua_State *L, int result_count) {
    Function *box = lua_newuserdatauv(L, sizeof *box, 0);
    *box = (Function){NULL, result_count};
    luaL_setmetatable(L, FUNCTION_TYPE);
    return box;
}

static const Function *check_function(const Call *call, int index) {
    const Function *box = luaL_checkudata(call->L, index, FUNCTION_TYPE);
    if (!box->function) lcx_raise(call, "the function has been collected");
    return box;
}

static int collect_function(const Call *call) {
    Function *box = lua_touserdata(call->L, 1);
    lcl_function_release(box->function);
    box->function = NULL;
    return 0;
}

void lcx_check_arguments(const Call *call, int first, LuaArguments *arguments) {
    arguments->count = lua_gettop(call->L) + 1 - first;
    if (arguments->count > LCL_MAX_PARAMETERS)
        lcx_raise(call, "takes at most %d arrays and numbers", LCL_MAX_PARAMETERS);
    luaL_checkstack(call->L, LUA_MINSTACK, NULL);
    for (int n = 0; n < arguments->count; n++)
        arguments->operands[n] = lcx_check_operand(call, first + n);
}

const lcl_array *const *lcx_argument_arrays(LuaArguments *arguments) {
    for (int n = 0; n < arguments->count; n++)
        arguments->arrays[n] = operand_array(arguments->operands[n]);
    return arguments->arrays;
}

static lcl_context *context_among(const LuaArguments *arguments) {
    for (int n = 0; n < arguments->count; n++)
        if (arguments->operands[n].array) return lcl_context_of(arguments->operands[n].array);
    return NULL;
}

/* Numbers alone give a number. */
static int call_function(const Call *call) {
    const Function *box = check_function(call, 1);
    LuaArguments arguments;
    lcx_check_arguments(call, 2, &arguments);
    bool gives_number = arguments.count > 0 && !context_among(&arguments);
    if (gives_number) {
        if (lcx_push_converted(call, 2, lcx_current_context(call), LCL_DTYPE_COUNT) == FAILED)
            return FAILED;
        arguments.operands[0].array = lcx_pushed_array(call);
    }
    int pushed;
    PUSH_ARRAYS(call, pushed, box->result_count,
                lcl_call(box->function, lcx_argument_arrays(&arguments), arguments.count, results));
    return gives_number && pushed == 1 ? lcx_return_item(call) : pushed;
}

/* The length of the list at `index`, with room on the stack for `slots` values of each entry. */
static int check_list(const Call *call, int index, const char *what, int most, int slots) {
    if (!lua_istable(call->L, index)) lcx_raise_type(call, index, what, "a list");
    lua_Unsigned count = lua_rawlen(call->L, index);
    if (count > (lua_Unsigned)most) lcx_raise(call, "%s are more than %d", what, most);
    luaL_checkstack(call->L, slots * (int)count + LUA_MINSTACK, NULL);
    return (int)count;
}

/* The type may stand in the place of the options. */
static int define(const Call *call) {
    lua_State *L = call->L;
    const char *name = lcx_check_string(call, 1, "the name"), *parameters[LCL_MAX_PARAMETERS];
    int count = check_list(call, 2, "the parameters", LCL_MAX_PARAMETERS, 1);
    for (int n = 0; n < count; n++) {
        lua_rawgeti(L, 2, n + 1);
        parameters[n] = lcx_check_string(call, -1, "a parameter");
    }
    const char *body = lcx_check_string(call, 3, "the body");
    if (lua_type(L, 4) == LUA_TSTRING) lua_pushvalue(L, 4);
    else lcx_check_options(call, 4, KEYS("dtype", "preamble")), lcx_push_option(L, 4, "dtype");
    lcl_dtype dtype = lcx_optional_dtype(call, -1, LCL_ANY_DTYPE);
    const char *preamble = lcx_string_option(call, 4, "preamble");
    Function *box = push_function(L, 1);
    return (box->function = lcl_define(name, parameters, count, body, dtype, preamble)) ? 1
                                                                                        : FAILED;
}

bool lcx_test_operator(const Call *call, OperatorUse use, LuaOperator *found) {
    lua_State *L = call->L;
    int first = lua_gettop(L) + 1;
    if (luaL_testudata(L, use.function, FUNCTION_TYPE)) {
        lua_pushvalue(L, use.function);
    } else if (lua_isfunction(L, use.function)) {
        lcx_check_array(call, use.array);
        lcx_push_script(L, COMPILER);
        lua_getfield(L, -1, "operator");
        lua_remove(L, -2);
        lua_pushstring(L, call->name);
        lua_pushvalue(L, use.function);
        lua_pushvalue(L, use.array);
        lua_pushboolean(L, use.is_order);
        if (use.identity) lua_pushvalue(L, use.identity);
        lua_call(L, lua_gettop(L) - first, LUA_MULTRET);
    } else {
        return false;
    }
    lcx_check_arguments(call, first + 1, &found->extras);
    found->whole = (lcl_operator){check_function(call, first)->function, NULL, found->extras.count};
    return true;
}

const lcl_operator *lcx_operator(LuaOperator *found) {
    found->whole.extras = lcx_argument_arrays(&found->extras);
    return &found->whole;
}

static int run_compiler(const Call *call) { return lcx_call_script(call->L, COMPILER, call->name); }

/* What a compiled loop does atomically. */
static int atomic_add(const Call *call) {
    lua_State *L = call->L;
    if (!lua_istable(L, 1) && !lcx_test_box(call, 1))
        lcx_raise_type(call, 1, "the destination", "an array");
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 2);
    if (lua_gettable(L, 1) == LUA_TNIL)
        lcx_raise(call, "index %s is out of range", luaL_tolstring(L, 2, NULL));
    lua_pushvalue(L, 3);
    lua_arith(L, LUA_OPADD);
    lua_settable(L, 1);
    return 0;
}

/* The compiler's tables are taken on trust, and they keep their strings alive. */

static lcl_parameter read_parameter(const Call *call, int index) {
    lua_State *L = call->L;
    lcl_parameter parameter = {lcx_string_option(call, index, "name")};
    lcx_push_option(L, index, "dtype");
    parameter.dtype = lcx_optional_dtype(call, -1, LCL_ANY_DTYPE);
    if (lcx_push_option(L, index, "axes")) {
        parameter.axes = (int)lua_tointeger(L, -1);
        parameter.passing =
            lcx_boolean_option(call, index, "written") ? LCL_WRITTEN_TABLE : LCL_TABLE;
    }
    return parameter;
}

static int push_list_field(const Call *call, const char *key, const char *what, int most) {
    lua_getfield(call->L, 1, key);
    return check_list(call, -1, what, most, 0);
}

static int define_typed(const Call *call) {
    lua_State *L = call->L;
    const Call named = {L, call->module, lcx_string_option(call, 1, "name")};
    lcl_parameter parameters[LCL_MAX_PARAMETERS];
    lcl_dtype results[LCL_MAX_RESULTS];
    lcl_definition definition = {named.name,
                                 lcx_string_option(call, 1, "preamble"),
                                 lcx_string_option(call, 1, "body"),
                                 parameters,
                                 results,
                                 .is_plain = true};
    definition.parameter_count = push_list_field(
        &named, "parameters", "the arrays and numbers that it uses", LCL_MAX_PARAMETERS);
    for (int n = 0, list = lua_gettop(L); n < definition.parameter_count; lua_settop(L, list)) {
        lua_rawgeti(L, list, n + 1);
        parameters[n++] = read_parameter(call, list + 1);
    }
    definition.result_count = push_list_field(&named, "results", "its results", LCL_MAX_RESULTS);
    for (int n = 0; n < definition.result_count; lua_pop(L, 1)) {
        lua_rawgeti(L, -1, n + 1);
        results[n++] = lcx_optional_dtype(call, -1, LCL_ANY_DTYPE);
    }
    definition.is_loop = definition.result_count == 0;
    definition.failure_count = push_list_field(&named, "failures", "its checks", 1 << 20);
    const char **failures = lua_newuserdatauv(L, definition.failure_count * sizeof *failures, 0);
    for (int n = 0; n < definition.failure_count; lua_pop(L, 1)) {
        lua_rawgeti(L, -2, n + 1);
        failures[n++] = lua_tostring(L, -1);
    }
    definition.failures = failures;
    lcx_push_option(L, 1, "cost");
    definition.cost = (int)lua_tointeger(L, -1);
    Function *box = push_function(L, definition.result_count);
    return (box->function = lcl_define_typed(&definition)) ? 1 : FAILED;
}

/* The function, rows, columns, and its arguments. */
static int run_loop(const Call *call) {
    const Function *box = check_function(call, 1);
    LuaArguments arguments;
    lcx_check_arguments(call, 4, &arguments);
    lcl_context *context = context_among(&arguments);
    if (!context) context = lcx_current_context(call);
    lcl_scope scope = lcl_scope_begin();
    lcl_status status =
        lcl_loop(context, box->function, lua_tointeger(call->L, 2), lua_tointeger(call->L, 3),
                 lcx_argument_arrays(&arguments), arguments.count);
    lcl_scope_end(scope);
    return status == LCL_OK ? 0 : FAILED;
}

/* Of an array's context, or for nil of the current one. */
static int default_float(const Call *call) {
    const lcl_array *array = lcx_test_array(call, 1);
    lcl_context *context = array ? lcl_context_of(array) : lcx_current_context(call);
    lua_pushstring(call->L, lcl_dtype_name(lcl_context_float(context)));
    return 1;
}

const Binding lcx_function_functions[] = {
    {"define", define, 4, 0},
    {"fn", run_compiler, ANY_COUNT, 0},
    {"parallel_for", run_compiler, ANY_COUNT, 0},
    {"atomic_add", atomic_add, 3, 0},
    {0},
};

const Binding lcx_function_metamethods[] = {
    {"__call", call_function, ANY_COUNT, 0}, {"__gc", collect_function, 1, 0}, {0}};

const Binding lcx_native_functions[] = {
    {"define", define_typed, 1, 0},
    {"call", call_function, ANY_COUNT, 0},
    {"loop", run_loop, ANY_COUNT, 0},
    {"default_float", default_float, 1, 0},
    {0},
};
