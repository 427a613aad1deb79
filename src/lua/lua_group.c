/* Counting and folding by group. */
#include "lua/custom.h"

static int histogram_between(const Call *call, const lcl_array *array) {
    if (!lua_isnil(call->L, 3) || !lua_isnil(call->L, 4))
        lcx_raise(call, "a range goes with a number of bins, not with edges");
    lcl_array *edges = lcx_check_array(call, 2);
    PUSH_ARRAY(call, lcl_histogram_between(array, edges));
    if (!lcx_pushed_array(call)) return FAILED;
    PUSH_ARRAY(call, lcl_copy(edges));
    return lcx_pushed_array(call) ? 2 : FAILED;
}

static int histogram(const Call *call) {
    lua_State *L = call->L;
    lcl_array *array = lcx_check_array(call, 1);
    if (lua_istable(L, 2) || lcx_test_box(call, 2)) return histogram_between(call, array);
    int64_t bins = lcx_check_integer(call, 2, "the number of bins");
    if (lua_isnil(L, 3) && lua_isnil(L, 4))
        RETURN_PAIR(call, lcl_histogram(array, bins, NULL, results));
    double range[] = {lcx_check_number(call, 3, "the first edge"),
                      lcx_check_number(call, 4, "the last edge")};
    RETURN_PAIR(call, lcl_histogram(array, bins, range, results));
}

/* The options may stand in the place of the weights: a list is weights, and any other table is not.
 */
static int bincount(const Call *call) {
    lua_State *L = call->L;
    lcl_array *array = lcx_check_array(call, 1);
    int options = lua_istable(L, 2) && lua_rawlen(L, 2) == 0 && lua_isnil(L, 3) ? 2 : 3;
    lcl_array *weights = options == 2 || lua_isnil(L, 2) ? NULL : lcx_check_array(call, 2);
    lcx_check_options(call, options, KEYS("length"));
    int64_t length =
        lcx_push_option(L, options, "length") ? lcx_check_integer(call, -1, "the length") : 0;
    RETURN_ARRAY(call, lcl_bincount(array, weights, length, 1));
}

enum { SEGMENTS, REDUCE_BY_KEY, SCAN_BY_KEY };

static int fold_runs_with(const Call *call, LuaOperator *own) {
    lcl_array *a = lcx_check_array(call, 1), *b = lcx_check_array(call, 2);
    if (call->variant == SCAN_BY_KEY)
        RETURN_ARRAY(call, lcl_scan_by_key_with(a, b, lcx_operator(own)));
    if (call->variant == REDUCE_BY_KEY)
        RETURN_PAIR(call, lcl_reduce_by_key_with(a, b, lcx_operator(own), results));
    if (lua_isnil(call->L, 4))
        RETURN_ARRAY(call, lcl_reduce_segments_with(a, b, lcx_operator(own), NULL, 1));
    lcl_value identity = lcx_check_value(call, 4, "the identity");
    RETURN_ARRAY(call, lcl_reduce_segments_with(a, b, lcx_operator(own), lcl_scalar(identity), 1));
}

static int fold_runs(const Call *call) {
    LuaOperator own;
    bool has_starts = call->variant == SEGMENTS;
    if (lcx_test_operator(call, (OperatorUse){3, has_starts ? 1 : 2, has_starts ? 4 : 0}, &own))
        return fold_runs_with(call, &own);
    if (has_starts && !lua_isnil(call->L, 4))
        lcx_raise(call, "only an operator of your own takes an identity");
    lcl_array *a = lcx_check_array(call, 1), *b = lcx_check_array(call, 2);
    lcl_operation operation = lua_isnil(call->L, 3) ? LCL_ADD : lcx_check_operation(call, 3);
    if (call->variant == SEGMENTS) RETURN_ARRAY(call, lcl_reduce_segments(a, b, operation, 1));
    if (call->variant == SCAN_BY_KEY) RETURN_ARRAY(call, lcl_scan_by_key(a, b, operation));
    RETURN_PAIR(call, lcl_reduce_by_key(a, b, operation, results));
}

/* Where factorize keeps its work on the stack. */
enum { STRINGS = 1, CODES, KNOWN, LABELS };

static int64_t code_of(const Call *call, lua_Integer number) {
    lua_State *L = call->L;
    if (lua_rawgeti(L, STRINGS, number) != LUA_TSTRING)
        lcx_raise_type(call, -1, "each label", "a string");
    lua_pushvalue(L, -1);
    lua_Integer code = lua_rawget(L, KNOWN) == LUA_TNIL ? 0 : lua_tointeger(L, -1);
    if (code == 0) {
        code = (lua_Integer)lua_rawlen(L, LABELS) + 1;
        lua_pushvalue(L, -2);
        lua_rawseti(L, LABELS, code);
        lua_pushvalue(L, -2);
        lua_pushinteger(L, code);
        lua_rawset(L, KNOWN);
    }
    lua_settop(L, LABELS);
    return code;
}

static int factorize(const Call *call) {
    lua_State *L = call->L;
    if (!lua_istable(L, STRINGS)) lcx_raise_type(call, STRINGS, "the labels", "a table of strings");
    int64_t count = (int64_t)lua_rawlen(L, STRINGS);
    if (count > INT32_MAX) lcx_raise(call, "the table has 2^31 elements or more");
    lcl_context *context = lcx_current_context(call);
    int64_t *codes = lua_newuserdatauv(L, (size_t)count * sizeof *codes, 0);
    lua_newtable(L);
    lua_newtable(L);
    for (int64_t n = 0; n < count; n++) codes[n] = code_of(call, n + 1);
    PUSH_ARRAY(call, lcl_from_data(context, codes, LCL_INT64, 1, &count));
    if (!lcx_pushed_array(call)) return FAILED;
    lua_pushvalue(L, LABELS);
    return 2;
}

const Binding lcx_group_methods[] = {
    {"histogram", histogram, 4, 0},
    {"bincount", bincount, 3, 0},
    {"reduce_segments", fold_runs, 4, SEGMENTS},
    {"reduce_by_key", fold_runs, 3, REDUCE_BY_KEY},
    {"scan_by_key", fold_runs, 3, SCAN_BY_KEY},
    {0},
};

const Binding lcx_group_functions[] = {{"factorize", factorize, 1, 0}, {0}};
