#ifndef LCX_CLBLAST_TUNING_H
#define LCX_CLBLAST_TUNING_H

#include "luacl/types.h"

/* From this many multiplications, CLBlast copies the matrices into its large kernel's layout. */
#define LARGE_SIDE 896
#define LEAST_LARGE_PRODUCT ((size_t)LARGE_SIDE * LARGE_SIDE * LARGE_SIDE)

/* Call it, with the context's lock, before CLBlast multiplies in `dtype`. */
lcl_status lcx_prepare_clblast(lcl_context *context, lcl_dtype dtype);

#endif
