/* The functions that an expression can call. They are called within a scope. */
#include "custom/expr.h"

#include <math.h>
#include <string.h>

const char *const lcx_option_names[OPTION_COUNT] = {"axis",      "keepdims", "ddof",
                                                    "exclusive", "reverse",  "descending"};

#define WITH(OPTION) (1u << OPTION_##OPTION)
#define TAKES_LIST WITH(COUNT)

const lcl_array *lcx_expr_array(lcl_context *context, const lcl_array *value) {
    if (!value || value->node) return value;
    lcl_dtype dtype = lcl_dtype_of(value);
    return lcl_full(context, value->scalar, dtype == LCL_FLOAT64 ? context->default_float : dtype,
                    0, NULL);
}

/* The commonest arithmetic on numbers, which needs no kernel. NULL for any other. */
static lcl_array *apply_on_host(lcl_operation operation, lcl_value a, lcl_value b) {
    if (a.kind == LCL_KIND_SIGNED && b.kind == LCL_KIND_SIGNED) switch (operation) {
        case LCL_ADD: return lcl_integer((int64_t)(a.as.natural + b.as.natural));
        case LCL_SUB: return lcl_integer((int64_t)(a.as.natural - b.as.natural));
        case LCL_MUL: return lcl_integer((int64_t)(a.as.natural * b.as.natural));
        case LCL_NEG: return lcl_integer((int64_t)-a.as.natural);
        default: break;
        }
    double x = lcx_value_real(a), y = lcx_value_real(b);
    switch (operation) {
    case LCL_ADD: return lcl_real(x + y);
    case LCL_SUB: return lcl_real(x - y);
    case LCL_MUL: return lcl_real(x * y);
    case LCL_DIV: return lcl_real(x / y);
    case LCL_POW: return lcl_real(pow(x, y));
    case LCL_NEG: return lcl_real(-x);
    case LCL_SQRT: return lcl_real(sqrt(x));
    case LCL_EXP: return lcl_real(exp(x));
    case LCL_LOG: return lcl_real(log(x));
    default: return NULL;
    }
}

static bool is_number(const lcl_array *scalar) {
    return scalar->scalar.kind == LCL_KIND_SIGNED || scalar->scalar.kind == LCL_KIND_FLOAT;
}

lcl_array *lcx_expr_apply(lcl_context *context, lcl_operation operation,
                          const lcl_array *const *operands) {
    int arity = lcl_operation_arity(operation);
    const lcl_array *lifted[MAX_OPERANDS] = {operands[0]}, *last = operands[arity - 1];
    for (int n = 0; n < arity; n++)
        if (!(lifted[n] = operands[n]) || operands[n]->node) return lcl_apply(operation, operands);
    lcl_array *result = is_number(operands[0]) && is_number(last)
                            ? apply_on_host(operation, operands[0]->scalar, last->scalar)
                            : NULL;
    if (result) return result;
    lifted[0] = lcx_expr_array(context, operands[0]);
    lcl_value value;
    return lcl_item(lcl_apply(operation, lifted), &value) == LCL_OK ? lcl_scalar(value) : NULL;
}

static bool read_integer(lcl_value value, const char *what, int64_t *integer) {
    double real = lcx_value_real(value);
    if (value.kind == LCL_KIND_BOOL || real != floor(real) || fabs(real) > 0x1p62)
        return lcx_refuse("%s must be an integer", what);
    *integer = value.kind == LCL_KIND_FLOAT ? (int64_t)real : value.as.integer;
    return true;
}

/* Reads one of `count` positions, which start at 1, as C counts them. */
static bool read_position(lcl_value value, const char *what, int64_t count, int64_t *position) {
    if (!read_integer(value, what, position)) return false;
    if (*position == 0 || *position > count || *position < -count) {
        lcx_fail(LCL_OUT_OF_RANGE, "%s %" PRId64 " is out of range: there are %" PRId64 ", from 1",
                 what, *position, count);
        return false;
    }
    *position += *position < 0 ? count : -1;
    return true;
}

lcl_array *lcx_expr_index(const lcl_array *array, const lcl_array *index) {
    if (lcl_ndim(array) == 0) return lcx_refuse("only an array with an axis can be indexed");
    if (index->node)
        return index->node->dtype == LCL_BOOL ? lcl_filter(array, index)
                                              : lcl_take(array, index, 0, 1);
    int64_t position = 0;
    return read_position(index->scalar, "index", lcl_shape(array)[0], &position)
               ? lcl_select(array, 0, position)
               : NULL;
}

/* A call whose arguments have been checked against its row. */
typedef struct {
    const ExprCall *call;
    const lcl_array *array, *second;
    int axis; /* or LCL_NO_AXIS */
    int variant;
} Use;

static bool is_set(const Use *use, Option option) {
    return lcx_value_real(use->call->options[option]) != 0;
}

static lcl_reduce_options reduce_options(const Use *use) {
    return (lcl_reduce_options){use->axis != LCL_NO_AXIS,
                                {use->axis},
                                is_set(use, OPTION_KEEPDIMS),
                                lcx_value_real(use->call->options[OPTION_DDOF])};
}

#define REDUCTION_VARIANT(name) REDUCE_##name,
enum { LCL_REDUCTIONS(REDUCTION_VARIANT) REDUCE_median };
#define REDUCTION_FUNCTION(name) lcl_##name,

static lcl_array *reduce(const Use *use) {
    static lcl_array *(*const functions[])(const lcl_array *, const lcl_reduce_options *) = {
        LCL_REDUCTIONS(REDUCTION_FUNCTION) lcl_median};
    lcl_reduce_options options = reduce_options(use);
    lcl_array *result = functions[use->variant](use->array, &options);
    bool is_index = use->variant == REDUCE_argmin || use->variant == REDUCE_argmax;
    return is_index ? lcl_add(result, lcl_integer(1)) : result;
}

static lcl_array *quantile(const Use *use) {
    if (use->second->node) return lcx_refuse("quantile: the fraction must be a number");
    lcl_reduce_options options = reduce_options(use);
    return lcl_quantile(use->array, lcx_value_real(use->second->scalar), &options);
}

#define SCAN_VARIANT(name, OPERATION) SCAN_##name,
enum { LCL_SCANS(SCAN_VARIANT) };
#define SCAN_FUNCTION(name, OPERATION) lcl_##name,

static lcl_array *scan(const Use *use) {
    static lcl_array *(*const functions[])(const lcl_array *, int,
                                           int) = {LCL_SCANS(SCAN_FUNCTION)};
    return functions[use->variant](use->array, use->axis,
                                   (is_set(use, OPTION_EXCLUSIVE) ? LCL_EXCLUSIVE : 0) |
                                       (is_set(use, OPTION_REVERSE) ? LCL_REVERSE : 0));
}

static int axis_or_last(const Use *use) { return use->axis == LCL_NO_AXIS ? -1 : use->axis; }

/* The variant says whether to give indices. */
static lcl_array *sort(const Use *use) {
    bool descending = is_set(use, OPTION_DESCENDING);
    return use->variant ? lcl_argsort(use->array, axis_or_last(use), descending, 1)
                        : lcl_sort(use->array, axis_or_last(use), descending);
}

static lcl_array *roll(const Use *use) {
    int64_t shift = 0;
    if (use->second->node) return lcx_refuse("roll: the shift must be an integer");
    return read_integer(use->second->scalar, "the shift", &shift)
               ? lcl_roll(use->array, shift, use->axis)
               : NULL;
}

static lcl_array *astype(const Use *use) {
    Token name = use->call->string;
    if (name.length) name = (Token){TOKEN_NAME, name.start + 1, name.length - 2};
    for (lcl_dtype dtype = 0; name.length && dtype < LCL_DTYPE_COUNT; dtype++)
        if (lcx_token_is(name, lcl_dtype_name(dtype))) return lcl_astype(use->array, dtype);
    return lcx_refuse("astype: needs the name of a type, such as 'float32'");
}

static lcl_array *expand_dims(const Use *use) {
    int64_t axis = 0;
    if (use->second->node) return lcx_refuse("expand_dims: the axis must be an integer");
    return read_position(use->second->scalar, "axis", lcl_ndim(use->array) + 1, &axis)
               ? lcl_expand_dims(use->array, (int)axis)
               : NULL;
}

enum { RESHAPE, BROADCAST_TO, TILE };

static lcl_array *take_shape(const Use *use) {
    static lcl_array *(*const functions[])(const lcl_array *, int, const int64_t *) = {
        lcl_reshape, lcl_broadcast_to, lcl_tile};
    int64_t shape[LCL_MAX_AXES];
    for (int n = 0; n < use->call->list_count; n++)
        if (!read_integer(use->call->list[n], "a length", &shape[n])) return NULL;
    return functions[use->variant](use->array, use->call->list_count, shape);
}

#define TRANSFORM_VARIANT(name, inverse, real, all_axes) TRANSFORM_##name,
enum { LCL_TRANSFORMS(TRANSFORM_VARIANT) };
#define TRANSFORM_FUNCTION(name, inverse, real, all_axes) lcl_##name,

static lcl_array *transform(const Use *use) {
    static lcl_array *(*const functions[])(const lcl_array *, const lcl_fft_options *) = {
        LCL_TRANSFORMS(TRANSFORM_FUNCTION)};
    return functions[use->variant](use->array,
                                   &(lcl_fft_options){use->axis != LCL_NO_AXIS, {use->axis}});
}

static lcl_array *combine_sets(const Use *use) {
    return lcl_combine_sets(use->array, use->second, use->variant, false);
}

static lcl_array *interp(const Use *use) {
    return lcl_interp(use->array, use->second, use->call->values[2], NULL, NULL);
}

static lcl_array *is_sorted(const Use *use) {
    return lcl_is_sorted(use->array, axis_or_last(use), is_set(use, OPTION_DESCENDING));
}

static lcl_array *take_along(const Use *use) {
    return lcl_take_along_axis(use->array, use->second, use->axis, 1);
}

static lcl_array *convolve(const Use *use) { return lcl_convolve(use->array, use->second, NULL); }
static lcl_array *isclose(const Use *use) {
    return lcl_isclose(use->array, use->second, 1e-5, 1e-8);
}
static lcl_array *merge(const Use *use) { return lcl_merge(use->array, use->second); }
static lcl_array *rep(const Use *use) { return lcl_repeat(use->array, use->second, use->axis); }
static lcl_array *diff(const Use *use) { return lcl_diff(use->array, axis_or_last(use)); }
static lcl_array *flip(const Use *use) { return lcl_flip(use->array, use->axis); }
static lcl_array *squeeze(const Use *use) { return lcl_squeeze(use->array, use->axis); }
static lcl_array *flatten(const Use *use) { return lcl_flatten(use->array); }
static lcl_array *transpose(const Use *use) { return lcl_transpose(use->array, NULL); }
static lcl_array *unique(const Use *use) { return lcl_unique(use->array); }
static lcl_array *nonzero(const Use *use) { return lcl_nonzero(use->array, 1); }
static lcl_array *dot(const Use *use) { return lcl_dot(use->array, use->second); }
static lcl_array *isin(const Use *use) { return lcl_isin(use->array, use->second); }
static lcl_array *take(const Use *use) { return lcl_take(use->array, use->second, use->axis, 1); }
static lcl_array *search(const Use *use) {
    return lcl_searchsorted(use->array, use->second, false, 1);
}

typedef struct {
    const char *name;
    lcl_array *(*run)(const Use *use);
    int values; /* before any axis */
    unsigned options;
    int variant;
} Row;

#define REDUCING (WITH(AXIS) | WITH(KEEPDIMS))
#define REDUCTION_ROW(name)                                                                    \
    {#name, reduce, 1,                                                                         \
     REDUCING | (REDUCE_##name == REDUCE_var || REDUCE_##name == REDUCE_std ? WITH(DDOF) : 0), \
     REDUCE_##name},
#define SCAN_ROW(name, OPERATION) \
    {#name, scan, 1, WITH(AXIS) | WITH(EXCLUSIVE) | WITH(REVERSE), SCAN_##name},

#define TRANSFORM_ROW(name, inverse, real, all_axes) \
    {#name, transform, 1, WITH(AXIS), TRANSFORM_##name},

static const Row rows[] = {
    {"median", reduce, 1, REDUCING, REDUCE_median},
    {"quantile", quantile, 2, REDUCING},
    {"sort", sort, 1, WITH(AXIS) | WITH(DESCENDING), false},
    {"argsort", sort, 1, WITH(AXIS) | WITH(DESCENDING), true},
    {"roll", roll, 2, WITH(AXIS)},
    {"astype", astype, 1},
    {"expand_dims", expand_dims, 2},
    {"diff", diff, 1, WITH(AXIS)},
    {"flip", flip, 1, WITH(AXIS)},
    {"squeeze", squeeze, 1, WITH(AXIS)},
    {"flatten", flatten, 1},
    {"transpose", transpose, 1},
    {"unique", unique, 1},
    {"nonzero", nonzero, 1},
    {"dot", dot, 2},
    {"isin", isin, 2},
    {"take", take, 2, WITH(AXIS)},
    {"searchsorted", search, 2},
    {"reshape", take_shape, 1, TAKES_LIST, RESHAPE},
    {"broadcast_to", take_shape, 1, TAKES_LIST, BROADCAST_TO},
    {"tile", take_shape, 1, TAKES_LIST, TILE},
    {"union", combine_sets, 2, 0, LCL_UNION},
    {"intersect", combine_sets, 2, 0, LCL_INTERSECTION},
    {"setdiff", combine_sets, 2, 0, LCL_DIFFERENCE},
    {"setxor", combine_sets, 2, 0, LCL_SYMMETRIC_DIFFERENCE},
    {"interp", interp, 3},
    {"is_sorted", is_sorted, 1, WITH(AXIS) | WITH(DESCENDING)},
    {"take_along_axis", take_along, 2, WITH(AXIS)},
    {"convolve", convolve, 2},
    {"isclose", isclose, 2},
    {"merge", merge, 2},
    LCL_TRANSFORMS(TRANSFORM_ROW) LCL_REDUCTIONS(REDUCTION_ROW)
        LCL_SCANS(SCAN_ROW){"rep", rep, 2, WITH(AXIS)},
};

static const Row *find_row(Token name) {
    for (int n = 0; n < COUNT_OF(rows); n++)
        if (lcx_token_is(name, rows[n].name)) return &rows[n];
    return NULL;
}

static lcl_operation find_operation(Token name) {
    lcl_operation operation = 0;
    while (operation < LCL_OPERATION_COUNT && !lcx_token_is(name, lcl_operation_name(operation)))
        operation++;
    return operation;
}

bool lcx_expr_knows(Token name) {
    return find_operation(name) < LCL_OPERATION_COUNT || find_row(name);
}

static bool takes(const ExprCall *call, const char *name, int values, unsigned options) {
    unsigned unknown = call->given & ~options;
    if (unknown)
        return lcx_refuse("%s has no option %s", name, lcx_option_names[__builtin_ctz(unknown)]);
    if (call->string.length && strcmp(name, "astype") != 0)
        return lcx_refuse("%s takes no string", name);
    if ((call->list_count > 0) != ((options & TAKES_LIST) != 0))
        return lcx_refuse("%s takes %s list of numbers", name, call->list_count ? "no" : "a");
    return call->count == values || lcx_refuse("%s takes %d argument%s, not %d", name, values,
                                               values == 1 ? "" : "s", call->count);
}

static lcl_array *call_row(ExprCall *call, const Row *row) {
    if (row->options & WITH(AXIS) & ~call->given && call->count == row->values + 1) {
        const lcl_array *axis = call->values[--call->count];
        if (axis->node)
            return lcx_refuse("%s: the axis can't be an array%s", row->name,
                              strcmp(row->name, "min") == 0 || strcmp(row->name, "max") == 0
                                  ? "; minimum and maximum compare two"
                                  : "");
        call->options[OPTION_AXIS] = axis->scalar;
        call->given |= WITH(AXIS);
    }
    if (row->options & TAKES_LIST && call->count == 2 && !call->list_count &&
        !call->values[1]->node)
        call->list[call->list_count++] = call->values[--call->count]->scalar;
    if (!takes(call, row->name, row->values, row->options)) return NULL;
    const lcl_array *array = lcx_expr_array(call->context, call->values[0]);
    int64_t axis = LCL_NO_AXIS;
    if (!array || (call->given & WITH(AXIS) &&
                   !read_position(call->options[OPTION_AXIS], "axis", lcl_ndim(array), &axis)))
        return NULL;
    return row->run(&(Use){call, array, call->values[1], (int)axis, row->variant});
}

lcl_array *lcx_expr_call(ExprCall *call) {
    lcl_operation operation = find_operation(call->name);
    if (call->from_math && lcx_token_is(call->name, "min")) operation = LCL_MINIMUM;
    if (call->from_math && lcx_token_is(call->name, "max")) operation = LCL_MAXIMUM;
    if (operation == LCL_ATAN && call->count == 2) operation = LCL_ATAN2;
    if (operation == LCL_OPERATION_COUNT) return call_row(call, find_row(call->name));
    return takes(call, lcl_operation_name(operation), lcl_operation_arity(operation), 0)
               ? lcx_expr_apply(call->context, operation, call->values)
               : NULL;
}
