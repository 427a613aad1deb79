/* Tables of roots of unity, which the context keeps. Call these within a scope. */
#ifndef LCX_ROOTS_H
#define LCX_ROOTS_H

#include "array/handle.h"

/* Element n of each is exp(-2 pi i t / order), where t is: */
typedef enum {
    ROOTS_RAMP,  /* n * step */
    ROOTS_LANES, /* (n / CPU_LANES) * (n % CPU_LANES) */
    ROOTS_CHIRP, /* n * n */
    /* Not roots, but made from them by the caller: */
    ROOTS_CHIRP_SPECTRUM
} RootsKind;

typedef struct {
    RootsKind kind;
    lcl_dtype dtype;
    int64_t count, order, step;
} Roots;

/* A stored array that must not be written. */
lcl_array *lcx_roots(lcl_context *context, Roots roots);

/* Makes the stored array that `roots` describes. */
typedef lcl_array *RootsMaker(lcl_context *context, Roots roots);

/* The table that was kept, or else the one that `make` gives, which then is. */
lcl_array *lcx_roots_from(lcl_context *context, Roots roots, RootsMaker *make);

#endif
