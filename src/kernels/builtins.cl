/* OpenCL C's scalar types, constants and functions, for users' text that GNU C compiles. */
#ifndef __OPENCL_VERSION__
#include <float.h>
#include <limits.h>
#undef INFINITY
#undef NAN
#include <tgmath.h>
#undef I
#undef complex

typedef u8 uchar;
typedef u16 ushort;
typedef u32 uint;
typedef u64 ulong;
#define global
#define __global
#define constant static const
#define __constant constant

#define M_E_F ((float)M_E)
#define M_LN2_F ((float)M_LN2)
#define M_LN10_F ((float)M_LN10)
#define M_LOG2E_F ((float)M_LOG2E)
#define M_PI_F ((float)M_PI)
#define M_PI_2_F ((float)M_PI_2)
#define M_PI_4_F ((float)M_PI_4)
#define M_1_PI_F ((float)M_1_PI)
#define M_SQRT2_F ((float)M_SQRT2)
#define M_SQRT1_2_F ((float)M_SQRT1_2)
#undef MAXFLOAT
#define MAXFLOAT FLT_MAX

/* Each argument is computed once. */
#define WITH_ONE(x, expression) \
    ({                          \
        __auto_type x_ = (x);   \
        expression;             \
    })
#define WITH_TWO(x, y, expression)                                          \
    ({                                                                      \
        __auto_type pair_ = (struct { __typeof__((x) + (y)) a, b; }){x, y}; \
        expression;                                                         \
    })
#define AS_TYPE_OF(x, y) ((__typeof__(x))(y))
#define BITS_AS(T, x)        \
    (((union {               \
         __typeof__(x) from; \
         T to;               \
     }){x})                  \
         .to)

#define min(x, y) WITH_TWO(x, y, pair_.b < pair_.a ? pair_.b : pair_.a)
#define max(x, y) WITH_TWO(x, y, pair_.a < pair_.b ? pair_.b : pair_.a)
#define clamp(x, low, high) min(max(x, low), high)
#define abs(x) ((UNSIGNED_OF(x))__builtin_labs(x))
#define UNSIGNED_OF(x) __typeof__(_Generic((x), long : 0ul, unsigned long : 0ul, default : 0u))
#define select(a, b, test) ((test) ? (b) : (a))
#define mad(a, b, c) ((a) * (b) + (c))
#define mad24 mad
#define mul24(a, b) ((a) * (b))
#define mul_hi(a, b) AS_TYPE_OF(a, (unsigned __int128)(a) * (b) >> 8 * sizeof(a))
#define popcount(x) AS_TYPE_OF(x, __builtin_popcountl((u64)(x) << (64 - 8 * sizeof(x))))
#define clz(x)  \
    WITH_ONE(x, \
             AS_TYPE_OF(x_, x_ ? __builtin_clzl((u64)x_ << (64 - 8 * sizeof x_)) : 8 * sizeof x_))
#define rotate(x, n)                                                         \
    ({                                                                       \
        UNSIGNED_OF(x) bits_ = (x), by_ = (n), last_ = 8 * sizeof bits_ - 1; \
        AS_TYPE_OF(x, bits_ << (by_ & last_) | bits_ >> (-by_ & last_));     \
    })
#define mix(x, y, share) WITH_TWO(x, y, pair_.a + (pair_.b - pair_.a) * (share))
#define step(edge, x) AS_TYPE_OF(x, !((x) < (edge)))
#define smoothstep(low, high, x)                                                    \
    WITH_ONE(clamp(WITH_TWO(low, high, ((x)-pair_.a) / (pair_.b - pair_.a)), 0, 1), \
             x_ *x_ *(3 - 2 * x_))
#define sign(x) WITH_ONE(x, x_ > 0 ? 1 : x_ < 0 ? -1 : x_ == 0 ? x_ : 0)
#define degrees(x) ((x)*AS_TYPE_OF(x, 180 / M_PI))
#define radians(x) ((x)*AS_TYPE_OF(x, M_PI / 180))
#define sinpi(x) sin((x)*AS_TYPE_OF(x, M_PI))
#define cospi(x) cos((x)*AS_TYPE_OF(x, M_PI))
#define rsqrt(x) (1 / sqrt(x))
#undef exp10
#define exp10(x) _Generic((x), float : exp10f, default : exp10)(x)
#define pown(x, n) pow(x, AS_TYPE_OF(x, n))
#define powr pow
#define native_cos cos
#define native_sin sin
#define native_tan tan
#define native_exp exp
#define native_exp2 exp2
#define native_log log
#define native_log2 log2
#define native_powr pow
#define native_sqrt sqrt
#define native_rsqrt rsqrt
#define native_recip(x) (1 / (x))
#define native_divide(x, y) ((x) / (y))
#define as_int(x) BITS_AS(int, x)
#define as_uint(x) BITS_AS(uint, x)
#define as_long(x) BITS_AS(long, x)
#define as_ulong(x) BITS_AS(ulong, x)
#define as_float(x) BITS_AS(float, x)
#define as_double(x) BITS_AS(double, x)
#define convert_int(x) ((int)(x))
#define convert_uint(x) ((uint)(x))
#define convert_long(x) ((long)(x))
#define convert_ulong(x) ((ulong)(x))
#define convert_float(x) ((float)(x))
#define convert_double(x) ((double)(x))
#define atomic_inc(at) atomic_add(at, 1)
#define atomic_dec(at) atomic_add(at, -1)
#define atomic_sub(at, x) atomic_add(at, -(x))
#endif
