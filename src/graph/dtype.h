/* The type table, promotion, and host values. */
#ifndef LCX_DTYPE_H
#define LCX_DTYPE_H

#include "luacl/types.h"

/* One element, in the first bytes. */
typedef struct {
    _Alignas(8) unsigned char bytes[16];
} Element;

/* The type of this kind and size, or LCL_DTYPE_COUNT. */
lcl_dtype lcx_dtype_find(lcl_kind kind, size_t bytes);

/* NumPy's promotion of two array types. */
lcl_dtype lcx_promote(lcl_dtype a, lcl_dtype b);

/* The type of an array that meets a scalar of this kind (NEP 50). */
lcl_dtype lcx_promote_scalar(lcl_dtype dtype, lcl_kind scalar, lcl_dtype default_float);

/* False for an integer that an integer type can't hold. */
bool lcx_value_fits(lcl_value value, lcl_dtype dtype);

/* The value as a float, or its real part. */
double lcx_value_real(lcl_value value);

/* The ends of a type's range; infinities for a float. */
lcl_value lcx_dtype_least(lcl_dtype dtype);
lcl_value lcx_dtype_greatest(lcl_dtype dtype);

static inline bool is_float(lcl_dtype dtype) { return lcl_dtype_kind(dtype) == LCL_KIND_FLOAT; }

static inline bool is_complex(lcl_dtype dtype) {
    return dtype == LCL_COMPLEX64 || dtype == LCL_COMPLEX128;
}

static inline bool is_inexact(lcl_dtype dtype) { return is_float(dtype) || is_complex(dtype); }

static inline bool is_integer(lcl_dtype dtype) { return dtype != LCL_BOOL && !is_inexact(dtype); }

/* The type of a complex type's parts. Any other type stays. */
static inline lcl_dtype part_dtype(lcl_dtype dtype) {
    return dtype == LCL_COMPLEX64 ? LCL_FLOAT32 : dtype == LCL_COMPLEX128 ? LCL_FLOAT64 : dtype;
}

/* The complex type with the precision of a float or complex type. */
static inline lcl_dtype complex_dtype(lcl_dtype dtype) {
    return part_dtype(dtype) == LCL_FLOAT32 ? LCL_COMPLEX64 : LCL_COMPLEX128;
}

static inline lcl_value integer_value(int64_t value) {
    return (lcl_value){LCL_KIND_SIGNED, {.integer = value}};
}

static inline lcl_value natural_value(uint64_t value) {
    return (lcl_value){LCL_KIND_UNSIGNED, {.natural = value}};
}

static inline lcl_value real_value(double value) {
    return (lcl_value){LCL_KIND_FLOAT, {.real = value}};
}

static inline lcl_value complex_value(double real, double imaginary) {
    return (lcl_value){LCL_KIND_COMPLEX, {.parts = {real, imaginary}}};
}

#endif
