/* The formula of each row of the operation table that is not a library function, for integers and
 * booleans and for floats. Each gives NumPy's answer, and none is undefined for any input. */

#define ZERO(T) SPLAT(T, 0)
#define ONE(T) SPLAT(T, 1)
#define WRAPPING(T, a, operator, b) CONVERT(T, MODULAR(T, a) operator MODULAR(T, b))
#define SHIFT_FITS(T, b) (MODULAR(T, b) < SPLAT(UNSIGNED(T), BITS(T)))
#define SHIFT_COUNT(T, b) CHOOSE(T, SHIFT_FITS(T, b), b, SPLAT(T, BITS(T) - 1))

#define integer_add(T, a, b) WRAPPING(T, a, +, b)
#define integer_sub(T, a, b) WRAPPING(T, a, -, b)
#define integer_mul(T, a, b) WRAPPING(T, a, *, b)
#define integer_floor_div(T, a, b) floor_div_##T(a, b)
#define integer_mod(T, a, b) mod_##T(a, b)
#define integer_fmod(T, a, b) remainder_##T(a, divisor_##T(b))
#define integer_neg(T, a) integer_sub(T, ZERO(T), a)
#define integer_bit_and(T, a, b) ((a) & (b))
#define integer_bit_or(T, a, b) ((a) | (b))
#define integer_bit_xor(T, a, b) ((a) ^ (b))
#define integer_bit_not(T, a) ((a) ^ SPLAT(T, GREATEST(T) | LEAST(T)))
#define integer_shift_left(T, a, b) \
    CHOOSE(T, SHIFT_FITS(T, b), WRAPPING(T, a, <<, SHIFT_COUNT(T, b)), ZERO(T))
#define integer_shift_right(T, a, b) \
    CHOOSE(T, SHIFT_FITS(T, b) | ((a) < ZERO(T)), (a) >> SHIFT_COUNT(T, b), ZERO(T))
#define integer_mul_high(T, a, b) mul_high_##T(a, b)
#define integer_minimum(T, a, b) CHOOSE(T, (a) < (b), a, b)
#define integer_maximum(T, a, b) CHOOSE(T, (a) > (b), a, b)
#define integer_fmin integer_minimum
#define integer_fmax integer_maximum
#define integer_clip(T, a, low, high) integer_minimum(T, integer_maximum(T, a, low), high)
#define integer_abs(T, a) CHOOSE(T, (a) < ZERO(T), integer_neg(T, a), a)
#define integer_sign(T, a) integer_clip(T, a, SPLAT(T, LEAST(T) ? -1 : 0), ONE(T))
#define integer_square(T, a) integer_mul(T, a, a)
#define integer_floor(T, a) (a)
#define integer_ceil(T, a) (a)
#define integer_trunc(T, a) (a)
#define integer_round(T, a) (a)
#define integer_real(T, a) (a)
#define integer_imag(T, a) ZERO(T)
#define integer_conj(T, a) (a)

#define DEFINE_INTEGER_OPERATIONS(T)                                                         \
    /* Dividing by 0 or -1 can trap, so 1 stands in for them. */                             \
    INLINE VALUE(T) divisor_##T(VALUE(T) b) {                                                \
        return CHOOSE(T, (b == ZERO(T)) | ((b < ZERO(T)) & (b == SPLAT(T, -1))), ONE(T), b); \
    }                                                                                        \
    INLINE VALUE(T) remainder_##T(VALUE(T) a, VALUE(T) b) { return REMAINDER(T, a, b); }     \
    INLINE VALUE(T) floor_div_##T(VALUE(T) a, VALUE(T) b) {                                  \
        VALUE(T)                                                                             \
        divisor = divisor_##T(b), quotient = QUOTIENT(T, a, divisor),                        \
        rest = a - quotient * divisor;                                                       \
        quotient -= CHOOSE(T, (rest != ZERO(T)) & ((rest ^ b) < ZERO(T)), ONE(T), ZERO(T));  \
        return CHOOSE(T, divisor == b, quotient, integer_mul(T, a, b));                      \
    }                                                                                        \
    INLINE VALUE(T) mod_##T(VALUE(T) a, VALUE(T) b) {                                        \
        VALUE(T) rest = integer_fmod(T, a, b);                                               \
        return rest + CHOOSE(T, (rest != ZERO(T)) & ((rest ^ b) < ZERO(T)), b, ZERO(T));     \
    }                                                                                        \
    INLINE VALUE(T) mul_high_##T(VALUE(T) a, VALUE(T) b) {                                   \
        u64v wide_a = CONVERT(u64, a), wide_b = CONVERT(u64, b);                             \
        if (BITS(T) < 64) return CONVERT(T, wide_a * wide_b >> BITS(T) % 64);                \
        return CONVERT(T, high_u64(wide_a, wide_b) -                                         \
                              CONVERT(u64, CHOOSE(T, a < ZERO(T), b, ZERO(T))) -             \
                              CONVERT(u64, CHOOSE(T, b < ZERO(T), a, ZERO(T))));             \
    }
EACH_INTEGER(DEFINE_INTEGER_OPERATIONS)

#define float_add(T, a, b) ((a) + (b))
#define float_sub(T, a, b) ((a) - (b))
#define float_mul(T, a, b) ((a) * (b))
#define float_div(T, a, b) ((a) / (b))
#define float_floor_div(T, a, b) floor_div_##T(a, b)
#define float_mod(T, a, b) mod_##T(a, b)
#define float_fmod(T, a, b) FLOAT_REMAINDER(T, a, b)
#define float_pow(T, a, b) POWER(T, a, b)
#define float_sin(T, a) PERIODIC(T, sin, a)
#define float_cos(T, a) PERIODIC(T, cos, a)
#define float_tan(T, a) PERIODIC(T, tan, a)
#define float_neg(T, a) (-(a))
#define float_minimum(T, a, b) CHOOSE(T, ((a) < (b)) | ((a) != (a)), a, b)
#define float_maximum(T, a, b) CHOOSE(T, ((a) > (b)) | ((a) != (a)), a, b)
#define float_fmin(T, a, b) CHOOSE(T, ((a) < (b)) | ((b) != (b)), a, b)
#define float_fmax(T, a, b) CHOOSE(T, ((a) > (b)) | ((b) != (b)), a, b)
#define float_clip(T, a, low, high) float_minimum(T, float_maximum(T, a, low), high)
#define float_abs(T, a) MATH1(T, fabs, a)
#define float_sign(T, a) \
    CHOOSE(T, float_abs(T, a) > ZERO(T), MATH2(T, copysign, ONE(T), a), float_abs(T, a))
#define float_square(T, a) ((a) * (a))
#define float_reciprocal(T, a) (ONE(T) / (a))
#define float_gamma(T, a) MATH1(T, tgamma, a)
#define float_floor(T, a) MATH1(T, floor, a)
#define float_ceil(T, a) MATH1(T, ceil, a)
#define float_trunc(T, a) MATH1(T, trunc, a)
#define float_round(T, a) MATH1(T, rint, a)
#define float_real(T, a) (a)
#define float_imag(T, a) ZERO(T)
#define float_conj(T, a) (a)
#define float_angle(T, a) MATH2(T, atan2, ZERO(T), a)
#define float_isnan(T, a) TRUTH((a) != (a))
#define float_isinf(T, a) TRUTH(float_abs(T, a) == SPLAT(T, INFINITY))
#define float_isfinite(T, a) TRUTH(float_abs(T, a) < SPLAT(T, INFINITY))
#define float_signbit(T, a) TRUTH(MATH2(T, copysign, ONE(T), a) < ZERO(T))

#define OPPOSED(T, rest, b) (((rest) != ZERO(T)) & (((rest) < ZERO(T)) != ((b) < ZERO(T))))
#define DEFINE_FLOAT_OPERATIONS(T)                                                               \
    INLINE VALUE(T) mod_##T(VALUE(T) a, VALUE(T) b) {                                            \
        VALUE(T) rest = float_fmod(T, a, b), zero = MATH2(T, copysign, ZERO(T), b);              \
        return CHOOSE(T, OPPOSED(T, rest, b), rest + b, CHOOSE(T, rest == ZERO(T), zero, rest)); \
    }                                                                                            \
    /* floor(a / b) would be one too many where the quotient rounds up to a whole number. */     \
    INLINE VALUE(T) floor_div_##T(VALUE(T) a, VALUE(T) b) {                                      \
        VALUE(T) rest = float_fmod(T, a, b), plain = a / b;                                      \
        VALUE(T) near = (a - rest) / b - CHOOSE(T, OPPOSED(T, rest, b), ONE(T), ZERO(T));        \
        VALUE(T) whole = float_floor(T, near);                                                   \
        whole += CHOOSE(T, near - whole > SPLAT(T, 0.5f), ONE(T), ZERO(T));                      \
        return CHOOSE(T, b == ZERO(T), plain, MATH2(T, copysign, whole, plain));                 \
    }
EACH_FLOAT(DEFINE_FLOAT_OPERATIONS)

/* The same for every type. */
#define any_lt(T, a, b) TRUTH((a) < (b))
#define any_le(T, a, b) TRUTH((a) <= (b))
#define any_gt(T, a, b) TRUTH((a) > (b))
#define any_ge(T, a, b) TRUTH((a) >= (b))
#define any_eq(T, a, b) TRUTH((a) == (b))
#define any_ne(T, a, b) TRUTH((a) != (b))
#define any_where WHERE

/* Casts to T from S. */
#define cast_plain(T, S, x) CONVERT(T, x)
#define cast_truth(T, S, x) TRUTH((x) != ZERO(S))
#define cast_saturating(T, S, x)                                                                  \
    WHERE(T, TRUTH((x) >= SPLAT(S, GREATEST(T))), SPLAT(T, GREATEST(T)),                          \
          CONVERT(T, CHOOSE(S, (x) < SPLAT(S, GREATEST(T)), float_fmax(S, x, SPLAT(S, LEAST(T))), \
                            ZERO(S))))
