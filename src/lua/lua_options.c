#include "lua/options.h"

const char *lcx_string_option(const Call *call, int index, const char *key) {
    return lcx_push_option(call->L, index, key) ? lcx_check_string(call, -1, key) : NULL;
}

bool lcx_range_option(const Call *call, int index, const char *key, double range[2]) {
    lua_State *L = call->L;
    if (!lcx_push_option(L, index, key)) return false;
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 2)
        lcx_raise_type(call, -1, key, "a list of two numbers");
    for (int n = 0; n < 2; n++) {
        lua_rawgeti(L, -1, n + 1);
        range[n] = lcx_check_number(call, -1, "an end of a range");
        lua_pop(L, 1);
    }
    return true;
}
