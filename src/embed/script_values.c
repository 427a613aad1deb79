/* Passing values to a script, and taking its results. Each public function fills in a record, and
 * has lcl_script_enter run the static one above it on that. */
#include "embed/sandbox.h"
#include "lua/scripts.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const void *value;
    void *result;
} Global;

typedef struct {
    const char *name;
    lcl_array *const *arguments;
    int argument_count;
    lcl_array **results;
    int result_count;
} Invocation;

/* Calls cl.NAME with the `count` values on the top of the stack, and replaces them. */
static void apply(lua_State *L, const char *name, int count) {
    lcx_push_script(L, "luacl");
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    lua_insert(L, -count - 1);
    lua_call(L, count, count);
}

/* A view can be far larger than what is stored for it, and the host is about to read it. */
static lcl_array *take_value(lua_State *L, int index, uint64_t largest) {
    lcl_value value;
    const lcl_array *array = lcl_lua_test(L, index);
    if (array && (uint64_t)lcl_size(array) > largest / lcl_dtype_size(lcl_dtype_of(array)))
        luaL_error(L, "a result of %I elements is beyond the array memory limit",
                   (lua_Integer)lcl_size(array));
    lcl_array *taken = lcx_test_value(L, index, &value) ? lcl_scalar(value) : lcl_view(array);
    if (!taken) lcx_raise_message(L, lcl_error());
    return taken;
}

/* Takes the `count` values on the top of the stack. They are computed now, under the limits. */
static void take_results(lua_State *L, const char *name, lcl_array **results, int count) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (int n = 0; n < count; n++) {
        lcl_value ignored;
        int index = lua_gettop(L) - count + 1 + n;
        if (luaL_testudata(L, index, ARRAY_TYPE) || lcx_test_value(L, index, &ignored)) continue;
        if (lua_istable(L, index)) {
            lua_pushvalue(L, index);
            apply(L, "array", 1);
            lua_replace(L, index);
        } else {
            const char *place = count > 1 ? lua_pushfstring(L, " as result %d", n + 1) : "";
            luaL_error(L, "'%s' gave %s%s%s, not an array, a number or a boolean", name,
                       lua_isnil(L, index) ? "" : "a ", luaL_typename(L, index), place);
        }
    }
    apply(L, "eval", count);
    for (int n = 0; n < count; n++)
        results[n] = take_value(L, n - count, lcx_script_options(L)->array_bytes);
}

static int set_value(lua_State *L) {
    const Global *global = lua_touserdata(L, 1);
    lcl_lua_push(L, global->value);
    lua_setglobal(L, global->name);
    return 0;
}

lcl_status lcl_script_set(lcl_script *script, const char *name, const lcl_array *value) {
    return value ? lcl_script_enter(script, set_value, &(Global){name, value}) : earlier_failure();
}

static int set_text(lua_State *L) {
    const Global *global = lua_touserdata(L, 1);
    lua_pushstring(L, global->value);
    lua_setglobal(L, global->name);
    return 0;
}

lcl_status lcl_script_set_text(lcl_script *script, const char *name, const char *text) {
    return lcl_script_enter(script, set_text, &(Global){name, text});
}

static int get_value(lua_State *L) {
    const Global *global = lua_touserdata(L, 1);
    lua_getglobal(L, global->name);
    take_results(L, global->name, global->result, 1);
    return 0;
}

lcl_array *lcl_script_get(lcl_script *script, const char *name) {
    lcl_array *array = NULL;
    if (lcl_script_enter(script, get_value, &(Global){name, .result = &array}) == LCL_OK)
        return array;
    lcl_release(array);
    return NULL;
}

static int get_text(lua_State *L) {
    Global *global = lua_touserdata(L, 1);
    if (lua_getglobal(L, global->name) != LUA_TSTRING)
        return luaL_error(L, "the script has no string '%s'", global->name);
    global->result = strdup(lua_tostring(L, -1));
    return global->result ? 0 : luaL_error(L, "not enough memory");
}

char *lcl_script_get_text(lcl_script *script, const char *name) {
    Global global = {name};
    if (lcl_script_enter(script, get_text, &global) == LCL_OK) return global.result;
    free(global.result);
    return NULL;
}

static int look_up(lua_State *L) {
    const Global *global = lua_touserdata(L, 1);
    *(bool *)global->result = lua_getglobal(L, global->name) != LUA_TNIL;
    return 0;
}

bool lcl_script_has(lcl_script *script, const char *name) {
    bool found = false;
    lcl_script_enter(script, look_up, &(Global){name, .result = &found});
    return found;
}

static int invoke(lua_State *L) {
    const Invocation *call = lua_touserdata(L, 1);
    luaL_checkstack(L, call->argument_count + call->result_count + 1, "too many values");
    if (lua_getglobal(L, call->name) == LUA_TNIL)
        return luaL_error(L, "the script has no global function '%s'", call->name);
    for (int n = 0; n < call->argument_count; n++) lcl_lua_push(L, call->arguments[n]);
    lua_call(L, call->argument_count, call->result_count);
    take_results(L, call->name, call->results, call->result_count);
    return 0;
}

lcl_status lcl_script_call(lcl_script *script, const char *function, lcl_array *const *arguments,
                           int argument_count, lcl_array **results, int result_count) {
    if (argument_count < 0 || result_count < 0)
        return lcl_set_error(LCL_INVALID, "a count of arguments or results is negative");
    /* The results may be meant to overwrite the arguments. */
    lcl_array **taken = calloc((size_t)result_count + 1, sizeof(lcl_array *));
    lcl_status status = taken ? LCL_OK : lcl_set_error(LCL_OUT_OF_MEMORY, "out of host memory");
    for (int n = 0; n < argument_count; n++)
        if (!arguments[n]) status = earlier_failure();
    Invocation call = {function, arguments, argument_count, taken, result_count};
    if (status == LCL_OK) status = lcl_script_enter(script, invoke, &call);
    for (int n = 0; n < result_count; n++) {
        lcl_array *result = taken ? taken[n] : NULL;
        results[n] = status == LCL_OK ? result : NULL;
        if (status != LCL_OK) lcl_release(result);
    }
    free(taken);
    return status;
}
