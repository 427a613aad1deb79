/* Making arrays. */
#include "lua/binding.h"

static lcl_value integer(int64_t value) { return (lcl_value){LCL_KIND_SIGNED, {.integer = value}}; }

static lcl_dtype optional_float(const Call *call, int index) {
    return lcx_optional_dtype(call, index, lcl_context_float(lcx_current_context(call)));
}

static int make_array(const Call *call) {
    return lcx_push_converted(call, 1, lcx_current_context(call),
                              lcx_optional_dtype(call, 2, LCL_DTYPE_COUNT));
}

/* The variant is the value. */
static int make_constant(const Call *call) {
    Integers shape = lcx_check_integers(call, 1, "the shape");
    lcl_dtype dtype = optional_float(call, 2);
    RETURN_ARRAY(call, lcl_full(call->module->context, integer(call->variant), dtype, shape.count,
                                shape.at));
}

static int make_full(const Call *call) {
    Integers shape = lcx_check_integers(call, 1, "the shape");
    lcl_value value = lcx_check_value(call, 2, "the value");
    lcl_context *context = lcx_current_context(call);
    lcl_dtype dtype = lcx_optional_dtype(call, 3, lcx_default_dtype(context, value.kind));
    RETURN_ARRAY(call, lcl_full(context, value, dtype, shape.count, shape.at));
}

static int make_range(const Call *call) {
    lua_State *L = call->L;
    lcl_value given[3] = {integer(0), integer(0), integer(1)};
    lcl_kind kind = LCL_KIND_SIGNED;
    int count = 1;
    while (count < 3 && lua_type(L, count + 1) == LUA_TNUMBER) count++;
    for (int n = 0; n < count; n++) {
        lcx_check_number(call, n + 1, "the end");
        lcx_test_value(L, n + 1, &given[count == 1 ? 1 : n]);
        if (!lua_isinteger(L, n + 1)) kind = LCL_KIND_FLOAT;
    }
    int last = 4;
    while (last > count + 1 && lua_isnil(L, last)) last--;
    for (int index = count + 1; index < last; index++)
        if (!lua_isnil(L, index))
            lcx_raise_type(call, index, "each argument before the type", "a number");
    lcl_context *context = lcx_current_context(call);
    lcl_dtype dtype = lcx_optional_dtype(call, last, lcx_default_dtype(context, kind));
    RETURN_ARRAY(call, lcl_arange(context, given[0], given[1], given[2], dtype));
}

static int make_spaced(const Call *call) {
    double first = lcx_check_number(call, 1, "the start"),
           last = lcx_check_number(call, 2, "the end");
    int64_t count = lcx_check_integer(call, 3, "the count");
    lcl_dtype dtype = optional_float(call, 4);
    RETURN_ARRAY(call, lcl_linspace(call->module->context, first, last, count, dtype));
}

static int make_eye(const Call *call) {
    int64_t order = lcx_check_integer(call, 1, "the order");
    lcl_dtype dtype = optional_float(call, 2);
    RETURN_ARRAY(call, lcl_eye(call->module->context, order, dtype));
}

static int make_from_bytes(const Call *call) {
    lua_State *L = call->L;
    if (lua_type(L, 1) != LUA_TSTRING) lcx_raise_type(call, 1, "the bytes", "a string");
    lcx_check_string(call, 2, "the type");
    size_t bytes;
    const char *data = lua_tolstring(L, 1, &bytes);
    lcl_dtype dtype = lcx_optional_dtype(call, 2, LCL_UINT8);
    if (bytes % lcl_dtype_size(dtype))
        lcx_raise(call, "%I bytes are not a whole number of %s", (lua_Integer)bytes,
                  lcl_dtype_name(dtype));
    int64_t count = (int64_t)(bytes / lcl_dtype_size(dtype));
    Integers shape =
        lua_isnil(L, 3) ? (Integers){1, {count}} : lcx_check_integers(call, 3, "the shape");
    lcl_context *context = lcx_current_context(call);
    RETURN_ARRAY(
        call, lcl_reshape(lcl_from_data(context, data, dtype, 1, &count), shape.count, shape.at));
}

static int is_array(const Call *call) {
    lua_pushboolean(call->L, lcx_test_box(call, 1) != NULL);
    return 1;
}

const Binding lcx_make_functions[] = {
    {"array", make_array, 2, 0},
    {"zeros", make_constant, 2, 0},
    {"ones", make_constant, 2, 1},
    {"empty", make_constant, 2, 0},
    {"full", make_full, 3, 0},
    {"arange", make_range, 4, 0},
    {"linspace", make_spaced, 4, 0},
    {"eye", make_eye, 2, 0},
    {"frombytes", make_from_bytes, 3, 0},
    {"is_array", is_array, 1, 0},
    {0},
};

static int seed(const Call *call) {
    call->module->generator = (lcl_generator){(uint64_t)lcx_check_integer(call, 1, "the seed"), 0};
    return 0;
}

/* The variant is the distribution. */
static int draw_floats(const Call *call) {
    Module *module = call->module;
    Integers shape = lcx_check_integers(call, 1, "the shape");
    lcl_dtype dtype = optional_float(call, 2);
    RETURN_ARRAY(call, lcl_random(module->context, &module->generator, call->variant, dtype,
                                  shape.count, shape.at));
}

static int draw_integers(const Call *call) {
    int64_t least = lcx_check_integer(call, 1, "the least value"),
            greatest = lcx_check_integer(call, 2, "the greatest value");
    Integers shape = lcx_check_integers(call, 3, "the shape");
    lcl_dtype dtype = lcx_optional_dtype(call, 4, LCL_INT64);
    lcl_context *context = lcx_current_context(call);
    RETURN_ARRAY(call, lcl_random_integers(context, &call->module->generator, least, greatest,
                                           dtype, shape.count, shape.at));
}

static int draw_poisson(const Call *call) {
    double mean = lcx_check_number(call, 1, "the mean");
    Integers shape = lcx_check_integers(call, 2, "the shape");
    lcl_context *context = lcx_current_context(call);
    RETURN_ARRAY(
        call, lcl_random_poisson(context, &call->module->generator, mean, shape.count, shape.at));
}

static int draw_permutation(const Call *call) {
    int64_t count = lcx_check_integer(call, 1, "the count");
    lcl_context *context = lcx_current_context(call);
    RETURN_ARRAY(call, lcl_random_permutation(context, &call->module->generator, count, 1));
}

static int shuffle(const Call *call) {
    lcl_array *array = lcx_check_array(call, 1);
    RETURN_ARRAY(call, lcl_random_shuffle(array, &call->module->generator));
}

const Binding lcx_random_functions[] = {
    {"seed", seed, 1, 0},
    {"uniform", draw_floats, 2, LCL_UNIFORM},
    {"normal", draw_floats, 2, LCL_NORMAL},
    {"exponential", draw_floats, 2, LCL_EXPONENTIAL},
    {"integers", draw_integers, 4, 0},
    {"poisson", draw_poisson, 2, 0},
    {"permutation", draw_permutation, 1, 0},
    {"shuffle", shuffle, 1, 0},
    {0},
};
