/* Checks of lcl_script, and of the module in a host's own Lua state. */
#include "checks.h"

#include <lauxlib.h>
#include <luacl_lua.h>
#include <lualib.h>

#define OK(call) EXPECT((call) == LCL_OK)

/* Under the sanitizers on a busy machine, a first build can outlast the default limit. */
static lcl_script *script_of(lcl_context *context, const char *source) {
    lcl_script *script = lcl_script_create(context, &(lcl_script_options){.seconds = 300});
    OK(lcl_script_load(script, "user.lua", source));
    return script;
}

static lcl_value item(const lcl_array *array) {
    lcl_value value = {0};
    OK(lcl_item(array, &value));
    return value;
}

static void check_values(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    lcl_script *script =
        script_of(context, "title = name and 0 or 'none' taps = {1, 2}\n"
                           "function f(a, n) return a * n + offset, #name, n > 1 end");
    OK(lcl_script_set(script, "offset", counting(context, 4)));
    OK(lcl_script_set_text(script, "name", "sepia"));
    lcl_array *results[3], *arguments[] = {counting(context, 4), lcl_integer(10)};
    OK(lcl_script_call(script, "f", arguments, 2, results, 3));
    EXPECT(item(results[1]).as.integer == 5 && item(results[2]).kind == LCL_KIND_BOOL);
    EXPECT(element(lcl_script_get(script, "taps"), 1) == 2);
    EXPECT(lcl_script_has(script, "f") && !lcl_script_has(script, "g"));
    char *title = lcl_script_get_text(script, "title");
    EXPECT(title && strcmp(title, "none") == 0);
    free(title);
    OK(lcl_script_close(script));
    EXPECT(element(results[0], 3) == 33);
    lcl_scope_end(scope);
}

static void check_errors(lcl_context *context) {
    lcl_script *script =
        script_of(context, "local function inner() return cl.zeros(2) + {1, 2, 3} end\n"
                           "function outer() return (inner()) end\n"
                           "function text() return 1, 'a' end\n"
                           "function vast() return cl.ones(1):broadcast_to(1e12) end");
    lcl_array *results[2], *none = NULL;
    EXPECT(lcl_script_call(script, "outer", NULL, 0, results, 1) == LCL_SCRIPT_ERROR &&
           !results[0]);
    EXPECT(failed_with(LCL_SCRIPT_ERROR, "user.lua:1: add: shapes (2) and (3)"));
    EXPECT(failed_with(LCL_SCRIPT_ERROR, "user.lua:2: in function 'outer'"));
    EXPECT(lcl_script_call(script, "text", &none, 1, NULL, 0) && strstr(lcl_error(), "shapes"));
    EXPECT(lcl_script_call(script, "text", NULL, 0, results, 2) && !results[0] && !results[1]);
    EXPECT(failed_with(LCL_SCRIPT_ERROR, "'text' gave a string as result 2"));
    EXPECT(lcl_script_call(script, "vast", NULL, 0, results, 1) && strstr(lcl_error(), "limit"));
    EXPECT(lcl_script_call(script, "absent", NULL, 0, NULL, 0) && strstr(lcl_error(), "'absent'"));
    EXPECT(!lcl_script_get(script, "absent") && !lcl_script_get_text(script, "outer"));
    EXPECT(lcl_script_load(script, "bad.lua", "\nx =") && strstr(lcl_error(), "bad.lua:2:"));
    EXPECT(lcl_script_load(script, "binary", "\x1bLua") && strstr(lcl_error(), "binary chunk"));
    EXPECT(lcl_script_load_file(script, "spec") == LCL_FILE_ERROR);
    EXPECT(lcl_script_load_file(script, "absent.lua") && failed_with(LCL_FILE_ERROR, "absent.lua"));
    EXPECT(lcl_script_load(NULL, "", "") && strstr(lcl_error(), "absent.lua"));
    OK(lcl_script_load(script, "empty", ""));
    OK(lcl_script_load(script, "saved on Windows", "\xEF\xBB\xBF#!luacl\r\nx = 1\r\n"));
    OK(lcl_script_close(script));
}

static void check_sharing(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    lcl_script *script = script_of(context, "function mark(a) a[2] = 70 a:free() end");
    int64_t own[] = {0, 1, 2};
    lcl_array *array = lcl_wrap(context, own, LCL_INT64, 1, (int64_t[]){3});
    lcl_array *lent = lcl_read_only(array);
    EXPECT(lcl_script_call(script, "mark", &lent, 1, NULL, 0) && strstr(lcl_error(), "read-only"));
    EXPECT(element(array, 1) == 1);
    OK(lcl_script_call(script, "mark", &array, 1, NULL, 0));
    OK(lcl_host_begin(array, false));
    EXPECT(own[1] == 70 && lcl_array_bytes(context) == 0);
    OK(lcl_host_end(array));
    OK(lcl_script_close(script));
    lcl_scope_end(scope);
}

static void check_frames(lcl_context *context) {
    lcl_script *script = script_of(context, "function frame(a, n) return a * n + a:max() end");
    uint64_t builds = 0;
    for (int64_t number = 0; number < 3000; number++) {
        lcl_scope scope = lcl_scope_begin();
        lcl_array *result, *arguments[] = {counting(context, LENGTH), lcl_integer(number)};
        OK(lcl_script_call(script, "frame", arguments, 2, &result, 1));
        EXPECT(element(result, 2) == 2 * number + LENGTH - 1);
        lcl_scope_end(scope);
        if (number == 0) builds = lcl_stats(context).builds;
    }
    EXPECT(builds > 0 && lcl_stats(context).builds == builds);
    EXPECT(lcl_stats(context).peak_device_bytes < sizeof(int64_t) * LENGTH * 500);
    OK(lcl_script_close(script));
}

static void reenter(const char *text, size_t length, void *script) {
    EXPECT(length == 4 && memcmp(text, "1\ta\n", 4) == 0);
    EXPECT(lcl_script_load(*(lcl_script **)script, "inner", "") == LCL_INVALID);
    EXPECT(lcl_script_close(*(lcl_script **)script) == LCL_INVALID);
    lcl_script_stop(*(lcl_script **)script);
}

static void check_callbacks(lcl_context *context) {
    lcl_script *script;
    script = lcl_script_create(context, &(lcl_script_options){.print = reenter, .data = &script});
    lcl_script_load(script, "user.lua", "print(1, 'a') while true do end");
    EXPECT(failed_with(LCL_INTERRUPTED, "interrupted"));
    OK(lcl_script_load(script, "user.lua",
                       "setmetatable({}, {__gc = function() print(1, 'a') end})"));
    EXPECT(lcl_script_close(script) == LCL_INTERRUPTED);
}

/* The recycled buffer is the one that held the host's elements. */
static void check_recycling(lcl_context *context) {
    lcl_release(counting(context, LENGTH));
    uint64_t allocations = lcl_stats(context).allocations;
    lcl_script *script = script_of(context, "a = cl.empty(1000, 'int64') a[1] = 0\n"
                                            "for n = 1, #a do assert(a[n] == 0) end");
    EXPECT(lcl_stats(context).allocations == allocations);
    OK(lcl_script_close(script));
}

static int reversed(lua_State *L) {
    EXPECT(!lcl_lua_test(L, 2));
    lcl_array *result = lcl_flip(lcl_lua_check(L, 1), 0);
    lcl_lua_push(L, result);
    lcl_release(result);
    return 1;
}

static int add_function(lua_State *L) {
    lua_register(L, "reversed", reversed);
    return 0;
}

static void check_extending(lcl_context *context) {
    lcl_script *script = lcl_script_create(context, NULL);
    OK(lcl_script_enter(script, add_function, NULL));
    OK(lcl_script_load(script, "user.lua",
                       "assert(reversed(cl.array{1, 2}, 0)[1] == 2 and not io)"));
    OK(lcl_script_close(script));
    script = lcl_script_create(context, &(lcl_script_options){.trusted = true});
    OK(lcl_script_load(script, "own.lua", "assert(io and debug and cl.save and cl.context)"));
    OK(lcl_script_close(script));
}

/* It opens no standard library, which the module doesn't need. */
static void check_own_state(lcl_context *context) {
    lua_State *L = luaL_newstate();
    lcl_lua_open(L, context);
    lua_setglobal(L, "cl");
    add_function(L);
    lcl_array *array = counting(context, 3);
    lcl_lua_push(L, array);
    lua_setglobal(L, "a");
    EXPECT(luaL_dostring(L, "reversed(a)[1] = 9 return cl.array{1, 2}") == LUA_OK);
    EXPECT(lcl_context_of(lcl_lua_test(L, -1)) == context && lcl_lua_context(L) == context);
    EXPECT(luaL_dostring(L, "reversed{}") && strstr(lua_tostring(L, -1), "luacl.array expected"));
    EXPECT(luaL_dostring(L, "a:free() reversed(a)") && strstr(lua_tostring(L, -1), "freed"));
    lua_close(L);
    EXPECT(element(array, 2) == 9);
    lcl_release(array);
}

int main(int count, char **words) {
    static const Check checks[] = {{"values", check_values},
                                   {"errors", check_errors},
                                   {"sharing", check_sharing},
                                   {"frames", check_frames},
                                   {"callbacks", check_callbacks},
                                   {"recycling", check_recycling},
                                   {"extending", check_extending},
                                   {"own_state", check_own_state},
                                   {0}};
    return run_check(checks, count, words);
}
