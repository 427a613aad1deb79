#include "graph/dtype.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define DTYPE_ROW(NAME, name, KIND, bytes) {#name, LCL_KIND_##KIND, bytes},
static const struct {
    const char *name;
    lcl_kind kind;
    size_t size;
} dtypes[] = {LCL_DTYPES(DTYPE_ROW)};

const char *lcl_dtype_name(lcl_dtype dtype) { return dtypes[dtype].name; }

size_t lcl_dtype_size(lcl_dtype dtype) { return dtypes[dtype].size; }

lcl_kind lcl_dtype_kind(lcl_dtype dtype) { return dtypes[dtype].kind; }

lcl_dtype lcx_dtype_find(lcl_kind kind, size_t bytes) {
    lcl_dtype dtype = 0;
    while (dtype < LCL_DTYPE_COUNT && (dtypes[dtype].kind != kind || dtypes[dtype].size != bytes))
        dtype++;
    return dtype;
}

static bool holds(lcl_dtype wide, lcl_dtype narrow) {
    if (narrow == LCL_BOOL || wide == LCL_FLOAT64) return true;
    if (dtypes[wide].kind == dtypes[narrow].kind) return dtypes[wide].size >= dtypes[narrow].size;
    return dtypes[wide].kind != LCL_KIND_UNSIGNED && dtypes[wide].size > dtypes[narrow].size;
}

lcl_dtype lcx_promote(lcl_dtype a, lcl_dtype b) {
    lcl_dtype both = a > b ? a : b;
    while (!holds(part_dtype(both), part_dtype(a)) || !holds(part_dtype(both), part_dtype(b)))
        both++;
    return both;
}

lcl_dtype lcx_promote_scalar(lcl_dtype dtype, lcl_kind scalar, lcl_dtype default_float) {
    lcl_dtype inexact = is_inexact(dtype) ? dtype : default_float;
    if (scalar == LCL_KIND_COMPLEX) return complex_dtype(inexact);
    if (scalar == LCL_KIND_FLOAT) return inexact;
    return dtype == LCL_BOOL && scalar != LCL_KIND_BOOL ? LCL_INT64 : dtype;
}

lcl_value lcx_dtype_greatest(lcl_dtype dtype) {
    if (is_inexact(dtype)) return real_value(INFINITY);
    if (dtype == LCL_BOOL) return natural_value(1);
    size_t unused = 64 - 8 * dtypes[dtype].size + (dtypes[dtype].kind == LCL_KIND_SIGNED);
    return natural_value(UINT64_MAX >> unused);
}

lcl_value lcx_dtype_least(lcl_dtype dtype) {
    if (is_inexact(dtype)) return real_value(-INFINITY);
    bool is_signed = dtypes[dtype].kind == LCL_KIND_SIGNED;
    return integer_value(is_signed ? -lcx_dtype_greatest(dtype).as.integer - 1 : 0);
}

double lcx_value_real(lcl_value value) {
    if (value.kind >= LCL_KIND_FLOAT) return value.as.real;
    return value.kind == LCL_KIND_UNSIGNED ? (double)value.as.natural : (double)value.as.integer;
}

bool lcx_value_fits(lcl_value value, lcl_dtype dtype) {
    if (value.kind >= LCL_KIND_FLOAT || !is_integer(dtype)) return true;
    if (value.kind == LCL_KIND_SIGNED && value.as.integer < 0)
        return value.as.integer >= lcx_dtype_least(dtype).as.integer;
    return value.as.natural <= lcx_dtype_greatest(dtype).as.natural;
}

/* Every device and host that luacl runs on is little-endian, so an integer's low bytes lead. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "luacl needs a little-endian host");

lcl_value lcl_value_load(lcl_dtype dtype, const void *element) {
    lcl_value value = {.kind = dtypes[dtype].kind};
    if (dtype == LCL_COMPLEX64) {
        float parts[2];
        memcpy(parts, element, sizeof parts);
        return complex_value(parts[0], parts[1]);
    }
    if (dtype == LCL_FLOAT32) {
        float single;
        memcpy(&single, element, sizeof single);
        return real_value(single);
    }
    memcpy(&value.as, element, dtypes[dtype].size);
    if (value.kind == LCL_KIND_SIGNED) {
        uint64_t sign = UINT64_C(1) << (8 * dtypes[dtype].size - 1);
        value.as.natural = (value.as.natural ^ sign) - sign;
    }
    return value;
}

static lcl_value saturate(double real, lcl_dtype dtype) {
    lcl_value least = lcx_dtype_least(dtype), greatest = lcx_dtype_greatest(dtype);
    if (isnan(real)) return integer_value(0);
    if (real <= lcx_value_real(least)) return least;
    if (real >= lcx_value_real(greatest)) return greatest;
    return real < 0 ? integer_value((int64_t)real) : natural_value((uint64_t)real);
}

static lcl_status store_complex(lcl_value value, lcl_dtype dtype, unsigned char *element) {
    double real = lcx_value_real(value),
           imaginary = value.kind == LCL_KIND_COMPLEX ? value.as.parts[1] : 0;
    if (dtype == LCL_BOOL) *element = real != 0 || imaginary != 0;
    else if (dtype == LCL_COMPLEX64) memcpy(element, (float[]){(float)real, (float)imaginary}, 8);
    else if (dtype == LCL_COMPLEX128) memcpy(element, (double[]){real, imaginary}, 16);
    else return lcx_fail(LCL_INVALID, "a complex number doesn't fit in %s", dtypes[dtype].name);
    return LCL_OK;
}

lcl_status lcl_value_store(lcl_value value, lcl_dtype dtype, void *element) {
    if (value.kind == LCL_KIND_COMPLEX || is_complex(dtype))
        return store_complex(value, dtype, element);
    if (!lcx_value_fits(value, dtype)) {
        bool negative = value.kind == LCL_KIND_SIGNED && value.as.integer < 0;
        return lcx_fail(LCL_INVALID, "%s%" PRIu64 " doesn't fit in %s", negative ? "-" : "",
                        negative ? -value.as.natural : value.as.natural, dtypes[dtype].name);
    }
    if (dtype == LCL_FLOAT32) {
        float single = (float)lcx_value_real(value);
        memcpy(element, &single, sizeof single);
        return LCL_OK;
    }
    if (dtype == LCL_FLOAT64) value = real_value(lcx_value_real(value));
    else if (dtype == LCL_BOOL) value = integer_value(lcx_value_real(value) != 0);
    else if (value.kind == LCL_KIND_FLOAT) value = saturate(value.as.real, dtype);
    memcpy(element, &value.as, dtypes[dtype].size);
    return LCL_OK;
}
