/* Arithmetic on sizes. */
#ifndef LCX_INTEGER_H
#define LCX_INTEGER_H

#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof(__typeof__(*(array)))))

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static inline int64_t clamped(int64_t value, int64_t least, int64_t greatest) {
    return smaller(larger(value, least), greatest);
}

/* The rest take a positive divisor. */

static inline int64_t divide_down(int64_t a, int64_t divisor) {
    return a / divisor - (a % divisor < 0);
}

static inline int64_t divide_up(int64_t a, int64_t divisor) {
    return a / divisor + (a % divisor > 0);
}

static inline int64_t modulo(int64_t a, int64_t divisor) {
    return a % divisor + (a % divisor < 0 ? divisor : 0);
}

static inline int64_t round_up(int64_t a, int64_t divisor) {
    return divide_up(a, divisor) * divisor;
}

/* The least n with 2^n >= value. */
static inline int log2_up(int64_t value) {
    return value <= 1 ? 0 : 64 - __builtin_clzll((uint64_t)value - 1);
}

static inline int64_t power_of_two_up(int64_t value) { return INT64_C(1) << log2_up(value); }

/* The greatest power of two that is at most `value`, or 1. */
static inline int64_t power_of_two_down(int64_t value) { return power_of_two_up(value / 2 + 1); }

#endif
