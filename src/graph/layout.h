/* A strided view: where each element of a shape lies in a node's row-major order. */
#ifndef LCX_LAYOUT_H
#define LCX_LAYOUT_H

#include "luacl/types.h"

/* The most elements in an array. It leaves room to count their bytes and add their indices. */
#define MAX_ELEMENTS (INT64_C(1) << 56)

typedef struct {
    int ndim;
    int64_t offset;
    int64_t shape[LCL_MAX_AXES];
    int64_t strides[LCL_MAX_AXES];
} Layout;

/* A shape as messages show it: "(2, 3)". */
typedef struct {
    char text[LCL_MAX_AXES * 22 + 3];
} ShapeText;

ShapeText lcx_shape_text(int ndim, const int64_t *shape);

#define SHAPE_OF(layout) lcx_shape_text((layout)->ndim, (layout)->shape).text

/* The row-major layout of a shape, which is checked. Messages start with `name`. */
lcl_status lcx_layout_init(Layout *layout, const char *name, int ndim, const int64_t *shape);

/* Makes the layout row-major from 0, keeping its shape. */
void lcx_layout_pack(Layout *layout);

/* The product of the lengths of axes `first` up to `end`. */
int64_t lcx_layout_span(const Layout *layout, int first, int end);

static inline int64_t layout_size(const Layout *layout) {
    return lcx_layout_span(layout, 0, layout->ndim);
}

/* The elements that the layout reaches, counting a broadcast one once. */
int64_t lcx_layout_distinct(const Layout *layout);

bool lcx_layout_same_shape(const Layout *a, const Layout *b);

/* Whether the elements lie side by side in row-major order. */
bool lcx_layout_is_contiguous(const Layout *layout);

/* Whether the ranges of positions that two layouts cover meet. */
bool lcx_layout_may_overlap(const Layout *a, const Layout *b);

/* Merges axes and drops those of length 1, keeping the order of the elements. */
void lcx_layout_simplify(Layout *layout);

/* Widens the shape of `common` to broadcast with `other`. False if they don't broadcast. */
bool lcx_layout_join(Layout *common, const Layout *other);

/* Repeats the layout to fill the shape of `target`. False, and unchanged, if it can't. */
bool lcx_layout_broadcast(Layout *layout, const Layout *target);

/* Gives the layout the shape of `target`, of equal size. False, and unchanged, if no strides do. */
bool lcx_layout_reshape(Layout *layout, const Layout *target);

void lcx_layout_remove_axis(Layout *layout, int axis);

/* The layout must have room for another axis. */
void lcx_layout_insert_axis(Layout *layout, int axis, int64_t length, int64_t stride);

#endif
