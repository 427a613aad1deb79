/* The functions of floats that a CPU doesn't take from its library as they are. */

/* In PoCL 3.1 one odd lane spoils the others in a vector's fmod and double pow, as does a huge
 * angle in its float tan. Those lanes are computed alone. */
#ifdef __OPENCL_VERSION__
#define LONE_MATH2(T, name, a, b) BY_LANE(T, SCALAR_MATH(T, name)(IN_LANE(a), IN_LANE(b)))
#else
#define LONE_MATH2 MATH2
#endif

#define IS_HUGE(angle) (MATH1(f32, fabs, angle) >= SPLAT(f32, 0x1p20f))
#define PERIODIC(T, name, a) JOIN(PERIODIC_, T)(name, a)
#define PERIODIC_f64(name, a) MATH1(f64, name, a)
#define PERIODIC_f32(name, a)                                                  \
    ({                                                                         \
        f32v angle = a, result = tame_##name(angle);                           \
        if (__builtin_expect(ANY(f32, IS_HUGE(angle)), 0)) {                   \
            union {                                                            \
                f32v all;                                                      \
                f32 each[LANES];                                               \
            } alone = {angle};                                                 \
            ROLLED for (int lane = 0; lane < LANES; lane++) alone.each[lane] = \
                SCALAR_MATH(f32, name)(alone.each[lane]);                      \
            result = CHOOSE(f32, IS_HUGE(angle), alone.all, result);           \
        }                                                                      \
        result;                                                                \
    })
#define tame_sin(angle) sine_f32(angle, 0)
#define tame_cos(angle) sine_f32(angle, 1)
#define tame_tan(angle) MATH1(f32, tan, CHOOSE(f32, IS_HUGE(angle), SPLAT(f32, 0), angle))

INLINE f32v fma_f32(f32v a, f32v b, f32v c) { return MATH3(f32, fma, a, b, c); }

INLINE f32v quadratic_f32(f32v x, f32 c0, f32 c1, f32 c2) {
    return fma_f32(fma_f32(SPLAT(f32, c2), x, SPLAT(f32, c1)), x, SPLAT(f32, c0));
}

/* sin(angle + quarters * pi / 2), within 2 units in the last place, and several times as fast as
 * PoCL's. Adding `whole` rounds to an integer, which the low bits then hold. Three floats add up to
 * pi / 2, and the polynomials are minimax fits on what is left of the angle. */
INLINE f32v sine_f32(f32v angle, u32 quarters) {
    const f32v whole = SPLAT(f32, 0x1.8p23f), size = MATH1(f32, fabs, angle);
    f32v rounded = fma_f32(size, SPLAT(f32, 0x1.45f306p-1f), whole), turns = rounded - whole;
    f32v x = fma_f32(turns, SPLAT(f32, -0x1.921fb6p0f), size);
    x = fma_f32(turns, SPLAT(f32, 0x1.777a5cp-25f), x);
    x = fma_f32(turns, SPLAT(f32, 0x1.ee59dap-50f), x);
    f32v square = x * x;
    f32v odd = quadratic_f32(square, -0x1.555544p-3f, 0x1.11067ap-7f, -0x1.99024ep-13f);
    f32v even = quadratic_f32(square, 0x1.555548p-5f, -0x1.6c0b62p-10f, 0x1.99afa6p-16f);
    odd = fma_f32(odd, square * x, x);
    even = fma_f32(fma_f32(even, square, SPLAT(f32, -0.5f)), square, SPLAT(f32, 1));
    u32v quadrant = (u32v)rounded + quarters;
    u32v sign = (quadrant << 30 ^ (quarters ? SPLAT(u32, 0) : (u32v)angle)) & 0x80000000u;
    return (f32v)((u32v)CHOOSE(f32, (i32v)(quadrant << 31) < 0, even, odd) ^ sign);
}
