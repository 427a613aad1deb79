/* What GNU C needs to compile the CPU shape, in place of what OpenCL C has built in. */
#ifndef __OPENCL_VERSION__
#include <math.h>
#include <stdbool.h>

extern _Thread_local unsigned long luacl_group_id;
#define GLOBAL
#define KERNEL void
#define GROUP_ID ((ix)luacl_group_id)
#define ITEM_ID 0
#define LEADING_ZEROS(x) __builtin_clzl(x)
#define SCALAR_MATH(T, name) _Generic((T)0, float : __builtin_##name##f, double : __builtin_##name)
#define __builtin_rsqrt c_rsqrt
#define __builtin_rsqrtf c_rsqrtf
static inline double c_rsqrt(double x) { return 1 / sqrt(x); }
static inline float c_rsqrtf(float x) { return 1 / sqrtf(x); }

#define VECTOR_OF(T) vector_size(LANES * sizeof(T))
#define SPLAT(T, x) ((T)(x) - (VALUE(T)){0})
#define CHOOSE(T, test, a, b)                                 \
    ({                                                        \
        typedef VALUE(SIGNED(T)) Mask;                        \
        Mask mask = (Mask)(test);                             \
        (VALUE(T))((mask & (Mask)(a)) | (~mask & (Mask)(b))); \
    })
#define MATH1(T, name, a) BY_LANE(T, SCALAR_MATH(T, name)(IN_LANE(a)))
#define MATH2(T, name, a, b) BY_LANE(T, SCALAR_MATH(T, name)(IN_LANE(a), IN_LANE(b)))
#define MATH3(T, name, a, b, c) BY_LANE(T, SCALAR_MATH(T, name)(IN_LANE(a), IN_LANE(b), IN_LANE(c)))
#endif
