/* The header of a .npy file: a Python dictionary of the type, the order and the shape. */
#ifndef LCX_NPY_HEADER_H
#define LCX_NPY_HEADER_H

#include "base/text.h"
#include "graph/layout.h"

typedef struct {
    lcl_dtype dtype;
    bool big_endian, fortran_order;
    Layout layout;
} NpyHeader;

/* Parses the dictionary, which ends at a NUL. */
lcl_status lcx_npy_parse(const char *text, NpyHeader *header);

/* Appends the dictionary of a little-endian, row-major array. */
void lcx_npy_describe(Text *text, lcl_dtype dtype, const Layout *layout);

#endif
