#include "graph/layout.h"

#include "base/error.h"
#include "base/integer.h"

#include <inttypes.h>
#include <stdio.h>

ShapeText lcx_shape_text(int ndim, const int64_t *shape) {
    ShapeText result = {"("};
    size_t length = 1;
    for (int axis = 0; axis < ndim; axis++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%" PRId64,
                                   axis ? ", " : "", shape[axis]);
    result.text[length] = ')';
    return result;
}

lcl_status lcx_layout_init(Layout *layout, const char *name, int ndim, const int64_t *shape) {
    if (ndim < 0 || ndim > LCL_MAX_AXES)
        return lcx_fail(LCL_INVALID, "%s: an array has at most %d axes, not %d", name, LCL_MAX_AXES,
                        ndim);
    int64_t size = 1;
    for (int axis = 0; axis < ndim; axis++) {
        if (shape[axis] < 0)
            return lcx_fail(LCL_INVALID, "%s: shape %s has a negative length", name,
                            lcx_shape_text(ndim, shape).text);
        if (__builtin_mul_overflow(size, larger(shape[axis], 1), &size) || size > MAX_ELEMENTS)
            return lcx_fail(LCL_INVALID, "%s: shape %s is too large: the limit is 2^56 elements",
                            name, lcx_shape_text(ndim, shape).text);
        layout->shape[axis] = shape[axis];
    }
    layout->ndim = ndim;
    lcx_layout_pack(layout);
    return LCL_OK;
}

void lcx_layout_pack(Layout *layout) {
    int64_t stride = 1;
    for (int axis = layout->ndim - 1; axis >= 0; axis--) {
        layout->strides[axis] = stride;
        stride *= layout->shape[axis];
    }
    layout->offset = 0;
}

int64_t lcx_layout_span(const Layout *layout, int first, int end) {
    int64_t size = 1;
    for (int axis = first; axis < end; axis++) size *= layout->shape[axis];
    return size;
}

int64_t lcx_layout_distinct(const Layout *layout) {
    int64_t size = 1;
    for (int axis = 0; axis < layout->ndim; axis++)
        size *= layout->strides[axis] ? layout->shape[axis] : smaller(layout->shape[axis], 1);
    return size;
}

bool lcx_layout_same_shape(const Layout *a, const Layout *b) {
    if (a->ndim != b->ndim) return false;
    for (int axis = 0; axis < a->ndim; axis++)
        if (a->shape[axis] != b->shape[axis]) return false;
    return true;
}

bool lcx_layout_is_contiguous(const Layout *layout) {
    int64_t stride = 1;
    for (int axis = layout->ndim - 1; axis >= 0; axis--) {
        if (layout->shape[axis] != 1 && layout->strides[axis] != stride) return false;
        stride *= layout->shape[axis];
    }
    return true;
}

/* The lowest position that the layout reaches for a direction of -1, the highest for 1. */
static int64_t extreme(const Layout *layout, int direction) {
    int64_t position = layout->offset;
    for (int axis = 0; axis < layout->ndim; axis++)
        if (layout->strides[axis] * direction > 0)
            position += layout->strides[axis] * (layout->shape[axis] - 1);
    return position;
}

bool lcx_layout_may_overlap(const Layout *a, const Layout *b) {
    return extreme(a, -1) <= extreme(b, 1) && extreme(b, -1) <= extreme(a, 1);
}

void lcx_layout_simplify(Layout *layout) {
    int kept = 0;
    for (int axis = 0; axis < layout->ndim; axis++) {
        int64_t length = layout->shape[axis], stride = layout->strides[axis];
        if (length == 1) continue;
        if (kept > 0 && layout->strides[kept - 1] == stride * length)
            length *= layout->shape[--kept];
        layout->shape[kept] = length;
        layout->strides[kept++] = stride;
    }
    layout->ndim = kept;
}

bool lcx_layout_join(Layout *common, const Layout *other) {
    while (common->ndim < other->ndim) lcx_layout_insert_axis(common, 0, 1, 0);
    int64_t *shape = common->shape + (common->ndim - other->ndim);
    for (int axis = 0; axis < other->ndim; axis++) {
        if (shape[axis] == 1) shape[axis] = other->shape[axis];
        else if (other->shape[axis] != 1 && other->shape[axis] != shape[axis]) return false;
    }
    return true;
}

bool lcx_layout_broadcast(Layout *layout, const Layout *target) {
    int added = target->ndim - layout->ndim;
    if (added < 0) return false;
    for (int axis = 0; axis < layout->ndim; axis++)
        if (layout->shape[axis] != 1 && layout->shape[axis] != target->shape[added + axis])
            return false;
    for (int axis = target->ndim - 1; axis >= 0; axis--) {
        bool repeated = axis < added || layout->shape[axis - added] == 1;
        layout->strides[axis] = repeated ? 0 : layout->strides[axis - added];
        layout->shape[axis] = target->shape[axis];
    }
    layout->ndim = target->ndim;
    return true;
}

/* Once simplified, no two axes can merge, so each must split into a whole run of new ones. */
bool lcx_layout_reshape(Layout *layout, const Layout *target) {
    Layout old = *layout, result = *target;
    lcx_layout_pack(&result);
    if (layout_size(layout) > 0) {
        lcx_layout_simplify(&old);
        int64_t left = 1, stride = 1;
        for (int axis = result.ndim - 1; axis >= 0; axis--) {
            if (left == 1 && old.ndim > 0) {
                left = old.shape[--old.ndim];
                stride = old.strides[old.ndim];
            }
            if (left % result.shape[axis] != 0) return false;
            result.strides[axis] = stride;
            stride *= result.shape[axis];
            left /= result.shape[axis];
        }
        result.offset = old.offset;
    }
    *layout = result;
    return true;
}

void lcx_layout_remove_axis(Layout *layout, int axis) {
    for (layout->ndim--; axis < layout->ndim; axis++) {
        layout->shape[axis] = layout->shape[axis + 1];
        layout->strides[axis] = layout->strides[axis + 1];
    }
}

void lcx_layout_insert_axis(Layout *layout, int axis, int64_t length, int64_t stride) {
    for (int moved = layout->ndim++; moved > axis; moved--) {
        layout->shape[moved] = layout->shape[moved - 1];
        layout->strides[moved] = layout->strides[moved - 1];
    }
    layout->shape[axis] = length;
    layout->strides[axis] = stride;
}
