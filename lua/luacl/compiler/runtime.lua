-- The C that every compiled function starts with: the parts of Lua's arithmetic that C lacks.
return [[
#define lua_wrap(a, operator, b) ((i64)((u64)(a) operator (u64)(b)))

/* Sets `at` to the position that `index` names, counting from 1, or from the end if negative. */
#define lua_locate(at, index, length, failure) \
    if ((u64)(at = lua_wrap(index, -, 1)) >= (u64)length && \
        (u64)(at = lua_wrap(index, +, length)) >= (u64)length) FAIL(failure, index)

INLINE i64 lua_remainder(i64 a, i64 b) { return b == -1 ? 0 : a % b; }

INLINE i64 lua_modulo(i64 a, i64 b) {
    i64 rest = lua_remainder(a, b);
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

INLINE i64 lua_floor_divide(i64 a, i64 b) {
    if (b == -1) return lua_wrap(0, -, a);
    return a / b - ((a ^ b) < 0 && a % b != 0);
}

INLINE i64 lua_shift(i64 a, i64 left) {
    return left <= -64 || left >= 64 ? 0 : left >= 0 ? (u64)a << left : (u64)a >> -left;
}

#define LUA_FLOAT(T) \
    INLINE T lua_modulo_##T(T a, T b) { \
        T rest = SCALAR_MATH(T, fmod)(a, b); \
        return (rest > 0 ? b < 0 : rest < 0 && b > 0) ? rest + b : rest; \
    } \
    /* a ^ 0.5 */ \
    INLINE T lua_root_##T(T a) { return a == -(T)INFINITY ? -a : SCALAR_MATH(T, sqrt)(a) + 0; } \
    INLINE T lua_log_##T(T a, T base) { \
        if (base == 2) return SCALAR_MATH(T, log2)(a); \
        if (base == 10) return SCALAR_MATH(T, log10)(a); \
        return SCALAR_MATH(T, log)(a) / SCALAR_MATH(T, log)(base); \
    } \
    INLINE bool lua_is_whole_##T(T a) { \
        return a >= -0x1p63f && a < 0x1p63f && SCALAR_MATH(T, floor)(a) == a; \
    } \
    /* Below, at or above 0 as `a` is to `b`, or NaN. */ \
    INLINE T lua_order_##T(i64 a, T b) { \
        if ((T)a != b) return (T)a < b ? -1 : (T)a > b ? 1 : b; \
        return b >= 0x1p63f || a < (i64)b ? -1 : a > (i64)b; \
    }
EACH_FLOAT(LUA_FLOAT)

#define lua_saturate(T, a) \
    ((a) >= GREATEST(T) ? GREATEST(T) : (a) > LEAST(T) ? (T)(a) : (a) == (a) ? LEAST(T) : 0)
]]
