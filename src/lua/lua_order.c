/* Sorting, ranks and searching. */
#include "lua/binding.h"

typedef struct {
    int axis;
    bool descending;
} Order;

static Order check_order(const Call *call, int index, const lcl_array *array) {
    int axis = lcx_optional_axis(call, index, KEYS("axis", "descending"), lcl_ndim(array),
                                 lcl_ndim(array) ? -1 : LCL_NO_AXIS);
    return (Order){axis, lcx_boolean_option(call, index, "descending")};
}

enum { SORT, ARGSORT, IS_SORTED };

static int sort(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    Order order = check_order(call, 2, array);
    if (call->variant == SORT) RETURN_ARRAY(call, lcl_sort(array, order.axis, order.descending));
    if (call->variant == ARGSORT)
        RETURN_ARRAY(call, lcl_argsort(array, order.axis, order.descending, 1));
    PUSH_ARRAY(call, lcl_is_sorted(array, order.axis, order.descending));
    return lcx_return_item(call);
}

static int sort_by_key(const Call *call) {
    lcl_array *keys = lcx_check_array(call, 1), *values = lcx_check_array(call, 2);
    Order order = check_order(call, 3, keys);
    RETURN_PAIR(call, lcl_sort_by_key(keys, values, order.axis, order.descending, results));
}

static int argsort_by(const Call *call) {
    int count;
    const lcl_array **keys = lcx_push_array_list(call, 1, &count);
    lcx_check_options(call, 2, KEYS("descending"));
    bool descending = lcx_boolean_option(call, 2, "descending");
    RETURN_ARRAY(call, lcl_argsort_by(keys, count, descending, 1));
}

static int topk(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    int64_t count = lcx_check_integer(call, 2, "the count");
    Order order = check_order(call, 3, array);
    if (!lcx_push_option(call->L, 3, "descending")) order.descending = true;
    RETURN_PAIR(call, lcl_topk(array, count, order.axis, order.descending, 1, results));
}

static int nth(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    lua_Integer rank = lcx_check_integer(call, 2, "the rank"), size = lcl_size(array);
    if (rank == 0 || rank < -size || rank > size)
        lcx_raise(call, "rank %I is out of range for %I elements", rank, size);
    PUSH_ARRAY(call, lcl_nth(array, rank > 0 ? rank - 1 : rank));
    return lcx_return_item(call);
}

/* The variant says whether the fraction is an argument. */
static int quantile(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    double fraction = call->variant ? lcx_check_number(call, 2, "the fraction") : 0.5;
    lcl_reduce_options options;
    bool as_array = lcx_check_reduce_options(call, 2 + call->variant, array, false, &options);
    PUSH_ARRAY(call, call->variant ? lcl_quantile(array, fraction, &options)
                                   : lcl_median(array, &options));
    return lcx_return_reduced(call, as_array);
}

static int merge(const Call *call) {
    lcl_array *a = lcx_check_array(call, 1), *b = lcx_check_array(call, 2);
    RETURN_ARRAY(call, lcl_merge(a, b));
}

/* A number gives a number. */
static int search_sorted(const Call *call) {
    lcl_array *sorted = lcx_check_array(call, 1);
    LuaOperand values = lcx_check_operand(call, 2);
    lcx_check_options(call, 3, KEYS("side"));
    bool right = lcx_push_option(call->L, 3, "side") &&
                 lcx_check_choice(call, -1, "the side", KEYS("left", "right")) == 1;
    PUSH_ARRAY(call, lcl_searchsorted(sorted, operand_array(values), right, 1));
    return lcx_return_reduced(call, values.array != NULL);
}

/* The variant says whether to go backwards. */
static int next_permutation(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    int pushed;
    PUSH_ARRAYS(call, pushed, 2, lcl_next_permutation(array, call->variant, results));
    if (pushed == FAILED || lcx_return_item(call) == FAILED) return FAILED;
    lua_remove(call->L, -2);
    return 2;
}

const Binding lcx_order_methods[] = {
    {"sort", sort, 2, SORT},
    {"argsort", sort, 2, ARGSORT},
    {"is_sorted", sort, 2, IS_SORTED},
    {"sort_by_key", sort_by_key, 3, 0},
    {"topk", topk, 3, 0},
    {"nth", nth, 2, 0},
    {"median", quantile, 2, false},
    {"quantile", quantile, 3, true},
    {"merge", merge, 2, 0},
    {"searchsorted", search_sorted, 3, 0},
    {"next_permutation", next_permutation, 1, false},
    {"previous_permutation", next_permutation, 1, true},
    {0},
};

const Binding lcx_order_functions[] = {{"argsort_by", argsort_by, 2, 0}, {0}};
