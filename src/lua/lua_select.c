/* Masks and sets. */
#include "lua/binding.h"

static int nonzero(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    RETURN_ARRAY(call, lcl_nonzero(array, 1));
}

static int find(const Call *call) {
    int64_t index;
    if (lcl_find(lcx_check_array(call, 1), &index) != LCL_OK) return FAILED;
    if (index < 0) lua_pushnil(call->L);
    else lua_pushinteger(call->L, index + 1);
    return 1;
}

/* The variant says whether the second array is a set, and not a sequence. */
static int look_for(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1), *sought = lcx_check_array(call, 2);
    RETURN_ARRAY(call, (call->variant ? lcl_isin : lcl_matches)(array, sought));
}

/* A number gives numbers. */
static int unravel(const Call *call) {
    lua_State *L = call->L;
    bool is_number = lua_type(L, 1) == LUA_TNUMBER;
    Integers shape = lcx_check_integers(call, 2, "the shape");
    lua_pushvalue(L, 1);
    if (is_number) lua_pushinteger(L, lcx_check_integer(call, 1, "the index"));
    lcl_array *indices = lcx_check_array(call, -1);
    int count, first = lua_gettop(L) + 1;
    PUSH_ARRAYS(call, count, shape.count, lcl_unravel(indices, shape.count, shape.at, 1, results));
    for (int n = 0; n < count && is_number; n++) {
        lua_pushvalue(L, first + n);
        if (lcx_return_item(call) == FAILED) return FAILED;
        lua_replace(L, first + n);
        lua_pop(L, 1);
    }
    return count;
}

static int partition(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1), *mask = lcx_check_array(call, 2);
    int64_t count = 0;
    PUSH_ARRAY(call, lcl_partition(array, mask, &count));
    if (!lcx_pushed_array(call)) return FAILED;
    lua_pushinteger(call->L, count);
    return 2;
}

/* Gives the values, and then what is wanted. */
static lcl_status find_unique(const lcl_array *array, bool counts, bool inverse,
                              lcl_array **results) {
    if (counts) lcl_unique_counts(array, results);
    else results[0] = lcl_unique(array);
    if (inverse) results[1 + counts] = lcl_searchsorted(results[0], array, false, 1);
    return results[counts + inverse] ? LCL_OK : lcl_error_status();
}

static int unique(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    lcx_check_options(call, 2, KEYS("counts", "inverse"));
    bool counts = lcx_boolean_option(call, 2, "counts"),
         inverse = lcx_boolean_option(call, 2, "inverse");
    int pushed;
    PUSH_ARRAYS(call, pushed, 1 + counts + inverse, find_unique(array, counts, inverse, results));
    return pushed;
}

/* The variant is the operation. */
static int combine_sets(const Call *call) {
    lcl_array *a = lcx_check_array(call, 1), *b = lcx_check_array(call, 2);
    lcx_check_options(call, 3, KEYS("multiset"));
    bool multiset = lcx_boolean_option(call, 3, "multiset");
    RETURN_ARRAY(call, lcl_combine_sets(a, b, call->variant, multiset));
}

const Binding lcx_select_methods[] = {
    {"nonzero", nonzero, 1, 0},
    {"find", find, 1, 0},
    {"matches", look_for, 2, false},
    {"isin", look_for, 2, true},
    {"unravel", unravel, 2, 0},
    {"partition", partition, 2, 0},
    {"unique", unique, 2, 0},
    {"union", combine_sets, 3, LCL_UNION},
    {"intersect", combine_sets, 3, LCL_INTERSECTION},
    {"setdiff", combine_sets, 3, LCL_DIFFERENCE},
    {"setxor", combine_sets, 3, LCL_SYMMETRIC_DIFFERENCE},
    {0},
};
