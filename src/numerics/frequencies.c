/* Where each frequency is in a spectrum. */
#include "array/handle.h"

#include <math.h>

static lcl_array *frequencies(lcl_context *context, int64_t count, double spacing, bool real) {
    const char *name = real ? "rfftfreq" : "fftfreq";
    if (!context) return NULL;
    if (count < 1 || count > MAX_ELEMENTS)
        return lcx_refuse("%s: %" PRId64 " is not a number of samples", name, count);
    if (spacing == 0 || !isfinite(spacing))
        return lcx_refuse("%s: the samples can't be %g apart", name, spacing);
    lcl_scope scope = lcl_scope_begin();
    Layout shape = {1, 0, {real ? count / 2 + 1 : count}, {1}};
    lcl_array *cycles = lcx_axis_positions(context, &shape, 0);
    if (!real)
        cycles = lcl_where(lcl_le(cycles, lcl_integer((count - 1) / 2)), cycles,
                           lcl_sub(cycles, lcl_integer(count)));
    return lcl_scope_return(scope, lcl_mul(lcl_astype(cycles, context->default_float),
                                           lcl_real(1 / ((double)count * spacing))));
}

lcl_array *lcl_fftfreq(lcl_context *context, int64_t count, double spacing) {
    return frequencies(context, count, spacing, false);
}

lcl_array *lcl_rfftfreq(lcl_context *context, int64_t count, double spacing) {
    return frequencies(context, count, spacing, true);
}

static lcl_array *roll_halves(const lcl_array *array, int axis, int direction, const char *name) {
    if (!lcx_is_array(array, name) ||
        (axis != LCL_NO_AXIS && !lcx_resolve_axis(&axis, array->layout.ndim, name)))
        return NULL;
    lcl_scope scope = lcl_scope_begin();
    lcl_array *rolled = lcl_copy(array);
    for (int n = 0; n < array->layout.ndim; n++)
        if (axis == LCL_NO_AXIS || n == axis)
            rolled = lcl_roll(rolled, direction * (array->layout.shape[n] / 2), n);
    return lcl_scope_return(scope, rolled);
}

lcl_array *lcl_fftshift(const lcl_array *array, int axis) {
    return roll_halves(array, axis, 1, "fftshift");
}

lcl_array *lcl_ifftshift(const lcl_array *array, int axis) {
    return roll_halves(array, axis, -1, "ifftshift");
}
