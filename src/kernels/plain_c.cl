/* What GNU C needs to compile the CPU shape, in place of what OpenCL C has built in. */
#ifndef __OPENCL_VERSION__
#include <features.h>
#include <stdbool.h>
#include <stddef.h>
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

unsigned long (*luacl_group_id)(void) __attribute__((const)); /* the driver sets it */
#define GLOBAL
/* The driver finds the kernel by this mark. */
#define KERNEL                         \
    typedef void luacl_kernel_follows; \
    static void
#define GROUP_ID ((ix)luacl_group_id())
#define ITEM_ID 0
#define LEADING_ZEROS(x) __builtin_clzl(x)
#define SCALAR_MATH(T, name) _Generic((T)0, float : __builtin_##name##f, double : __builtin_##name)
double exp10(double);
float exp10f(float);
#define __builtin_exp10 exp10
#define __builtin_exp10f exp10f
#define __builtin_rsqrt c_rsqrt
#define __builtin_rsqrtf c_rsqrtf
static inline double c_rsqrt(double x) { return 1 / __builtin_sqrt(x); }
static inline float c_rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }

#define VECTOR_OF(T) vector_size(LANES * sizeof(T))
#define SPLAT(T, x) ((T)(x) - (VALUE(T)){0})
#define CHOOSE(T, test, a, b)                                 \
    ({                                                        \
        typedef VALUE(SIGNED(T)) Mask;                        \
        Mask mask = (Mask)(test);                             \
        (VALUE(T))((mask & (Mask)(a)) | (~mask & (Mask)(b))); \
    })

/* A library function of a vector. Compilers turn the simplest into instructions, and for most of
 * the others glibc has forms that take a register's worth: a piece. */
#define MATH1(T, name, a) APPLY(FORM_OF(name), T, name, v, a, {0}, {0})
#define MATH2(T, name, a, b) APPLY(FORM_OF(name), T, name, vv, a, b, {0})
#define MATH3(T, name, a, b, c) APPLY(LANEWISE, T, name, vvv, a, b, c)
#define APPLY(FORM, T, name, arity, a, b, c)                                         \
    ({                                                                               \
        union {                                                                      \
            VALUE(T) whole;                                                          \
            T __attribute__((vector_size(PIECE))) pieces[LANES * sizeof(T) / PIECE]; \
        } first_ = {a}, second_ = {b}, third_ = {c};                                 \
        FORM(T, name, arity)                                                         \
        first_.whole;                                                                \
    })
#define v_TYPES Piece
#define vv_TYPES Piece, Piece
#define v_OPERANDS(part) first_.part
#define vv_OPERANDS(part) first_.part, second_.part
#define vvv_OPERANDS(part) first_.part, second_.part, third_.part
#define LANEWISE(T, name, arity) \
    UNROLLED(lane, LANES) first_.whole[lane] = SCALAR_MATH(T, name)(arity##_OPERANDS(whole[lane]));

#if __AVX512F__
#define PIECE 64
#define f32_SYMBOL(arity, name) _ZGVeN16##arity##_##name##f
#define f64_SYMBOL(arity, name) _ZGVeN8##arity##_##name
#elif __AVX2__
#define PIECE 32
#define f32_SYMBOL(arity, name) _ZGVdN8##arity##_##name##f
#define f64_SYMBOL(arity, name) _ZGVdN4##arity##_##name
#else
#define PIECE 16
#define f32_SYMBOL(arity, name) _ZGVbN4##arity##_##name##f
#define f64_SYMBOL(arity, name) _ZGVbN2##arity##_##name
#endif

#if __x86_64__ && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define PIECEWISE(T, name, arity)                                        \
    typedef __typeof__(first_.pieces[0]) Piece;                          \
    Piece T##_SYMBOL(arity, name)(arity##_TYPES) __attribute__((const)); \
    UNROLLED(piece, LANES * sizeof(T) / PIECE)                           \
        first_.pieces[piece] = T##_SYMBOL(arity, name)(arity##_OPERANDS(pieces[piece]));
#else
#define PIECEWISE LANEWISE
#endif

#define SECOND(first, second, ...) second
#define SECOND_OF(...) SECOND(__VA_ARGS__)
#define FORM_OF(name) SECOND_OF(name##_FORM, PIECEWISE, )
#define fabs_FORM , LANEWISE
#define copysign_FORM , LANEWISE
#define floor_FORM , LANEWISE
#define ceil_FORM , LANEWISE
#define trunc_FORM , LANEWISE
#define rint_FORM , LANEWISE
#define sqrt_FORM , LANEWISE
#define rsqrt_FORM , LANEWISE
#define fmod_FORM , LANEWISE
#define tgamma_FORM , LANEWISE
#define lgamma_FORM , LANEWISE
#endif
