/* Floats in long rows have a kernel of their own, and the rest are a reduction. The static
 * functions are called within a scope. */
#include "numerics/weigh.h"

#include "algorithm/passes.h"
#include "numerics/halves.h"

#include <string.h>

#define MOST_UNROLLED 8 /* taps that a reduction writes out, and fuses with what follows */

static const Skeleton skeleton = {
    "window", {lcx_contract_cl, lcx_window_cl}, {lcx_contract_cl, lcx_window_cl}, {"UNROLL"}};

/* A view with the axes of a window, where they are longer than 1, and then those of the results. */
static lcl_array *windows_of(const lcl_array *extended, const Layout *kernel) {
    if (!extended) return NULL;
    Layout windows = places_in(extended, kernel);
    lcx_layout_simplify(&windows);
    for (int axis = kernel->ndim - 1; axis >= 0; axis--) {
        if (kernel->shape[axis] == 1) continue;
        if (windows.ndim == LCL_MAX_AXES)
            return lcx_refuse("convolve: a kernel of shape %s has too many axes", SHAPE_OF(kernel));
        lcx_layout_insert_axis(&windows, 0, kernel->shape[axis], extended->layout.strides[axis]);
    }
    Layout checked;
    if (lcx_layout_init(&checked, "convolve", windows.ndim, windows.shape) != LCL_OK) return NULL;
    return lcx_view(extended, &windows);
}

static lcl_array *by_reduction(const lcl_array *extended, const lcl_array *kernel,
                               const lcl_array *present) {
    lcl_array *weights = lcl_squeeze(lcl_flip(kernel, LCL_NO_AXIS), LCL_NO_AXIS);
    lcl_array *windows = windows_of(extended, &kernel->layout);
    if (!weights || !windows) return NULL;
    lcl_reduce_options over_window = {.axis_count = weights->layout.ndim};
    for (int axis = 0; axis < over_window.axis_count; axis++) over_window.axes[axis] = axis;
    while (weights && weights->layout.ndim < windows->layout.ndim)
        weights = lcl_expand_dims(weights, -1);
    lcl_array *sums = lcl_mul(windows, weights);
    if (present) sums = lcl_where(windows_of(present, &kernel->layout), sums, lcl_integer(0));
    if (over_window.axis_count > 0) sums = lcl_sum(sums, &over_window);
    return lcl_astype(sums, kernel->node->dtype);
}

/* `places` is simplified, and its last axis is a row. */
static lcl_array *by_pass(const lcl_array *extended, const lcl_array *kernel, Layout places) {
    lcl_context *context = extended->context;
    const Tuning *tuning = &context->tuning;
    int64_t columns = places.shape[--places.ndim], rows = layout_size(&places);
    Layout taps = extended->layout;
    memcpy(taps.shape, kernel->layout.shape, sizeof taps.shape);
    lcl_array *positions = lcx_positions(context, LCL_INT64, &extended->layout);
    if (!positions) return NULL;
    lcl_array *tables[] = {lcl_copy(lcx_view(positions, &places)),
                           lcl_copy(lcx_view(positions, &taps)),
                           lcl_copy(lcl_flip(kernel, LCL_NO_AXIS))};
    lcl_array *output = lcx_buffer(context, kernel->node->dtype, rows * columns);
    if (!output || lcl_eval(tables, 3) != LCL_OK) return NULL;
    int32_t unroll = tuning->gpu_shape ? 8 : 20 / (int32_t)lcl_dtype_size(kernel->node->dtype);
    int group = tuning->gpu_shape ? (int)smaller(tuning->group, 64) : 1;
    int64_t tile = (int64_t)unroll * (tuning->gpu_shape ? group : CPU_LANES),
            tiles = rows * divide_up(columns, tile);
    int64_t span = tuning->gpu_shape ? 1 : divide_up(tiles, tuning->groups);
    Pass pass = {&skeleton,
                 {unroll},
                 group,
                 divide_up(tiles, span),
                 ARGUMENTS(number_argument(rows), number_argument(columns),
                           number_argument(lcl_size(kernel)), number_argument(span),
                           buffer_argument(tables[0]), buffer_argument(tables[1]),
                           buffer_argument(tables[2]), buffer_argument(output))};
    return lcx_launch(context, &pass, &extended, 1) == LCL_OK ? output : NULL;
}

static bool suits_pass(const lcl_array *extended, const lcl_array *kernel, const Layout *places) {
    const lcl_context *context = extended->context;
    int last = places->ndim - 1;
    double products = (double)layout_size(places) * (double)lcl_size(kernel);
    return is_float(kernel->node->dtype) && lcl_size(kernel) > MOST_UNROLLED && last >= 0 &&
           places->strides[last] == 1 && places->shape[last] >= INT64_C(2) * CPU_LANES &&
           layout_size(places) >= context->tuning.groups * INT64_C(64) &&
           products > (double)context->tuning.launch_cost / 4 &&
           lcl_size(extended) <= largest_operand(context, extended->node->dtype);
}

lcl_array *lcx_weigh_windows(lcl_array *extended, const lcl_array *kernel,
                             const lcl_array *present) {
    if (!lcx_layout_is_contiguous(&extended->layout) || lcl_size(extended) < extended->node->size)
        extended = lcl_copy(extended);
    if (lcl_eval(&extended, 1) != LCL_OK) return NULL;
    Layout shape = places_in(extended, &kernel->layout), places = shape;
    lcx_layout_simplify(&places);
    lcl_array *sums = !present && suits_pass(extended, kernel, &places)
                          ? by_pass(extended, kernel, places)
                          : by_reduction(extended, kernel, present);
    return lcl_reshape(sums, shape.ndim, shape.shape);
}
