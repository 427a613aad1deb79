#include "io/pixels.h"

#include <math.h>
#include <string.h>

#define STOPS 11

/* Evenly spaced colours, which straight lines join. The first four maps are by Stefan van der Walt,
 * Nathaniel Smith and Eric Firing, and coolwarm is Kenneth Moreland's. */
static const struct {
    const char *name;
    uint32_t stops[STOPS];
} colormaps[] = {
    {"viridis",
     {0x440154, 0x482576, 0x414487, 0x35608d, 0x2a788e, 0x21908c, 0x22a884, 0x43bf71, 0x7ad151,
      0xbbdf27, 0xfde725}},
    {"magma",
     {0x000004, 0x150e37, 0x3b0f70, 0x641a80, 0x8c2981, 0xb63679, 0xde4968, 0xf76f5c, 0xfe9f6d,
      0xfece91, 0xfcfdbf}},
    {"inferno",
     {0x000004, 0x170c3a, 0x420a68, 0x6b186e, 0x932667, 0xbb3754, 0xdd513a, 0xf3771a, 0xfca50a,
      0xf6d645, 0xfcffa4}},
    {"plasma",
     {0x0d0887, 0x42049e, 0x6a00a8, 0x900da4, 0xb12a90, 0xcc4678, 0xe16462, 0xf1844b, 0xfca636,
      0xfcce25, 0xf0f921}},
    {"coolwarm",
     {0x3b4cc0, 0x5977e3, 0x7b9ff9, 0x9ebeff, 0xc0d4f5, 0xdddcdc, 0xf2cbb7, 0xf7ac8e, 0xee8468,
      0xd65244, 0xb40426}},
};

static unsigned char blend(const uint32_t *stops, int level, int channel) {
    double place = level * (STOPS - 1.0) / (PALETTE_COLOURS - 1);
    int below = (int)fmin(place, STOPS - 2), shift = 16 - 8 * channel;
    double from = stops[below] >> shift & 0xff, to = stops[below + 1] >> shift & 0xff;
    return (unsigned char)lround(from + (to - from) * (place - below));
}

lcl_status lcx_make_palette(const char *colormap, Palette *palette) {
    const uint32_t *stops = NULL;
    for (int n = 0; n < COUNT_OF(colormaps); n++)
        if (strcmp(colormaps[n].name, colormap) == 0) stops = colormaps[n].stops;
    if (!stops && strcmp(colormap, "gray") != 0)
        return lcx_fail(LCL_INVALID,
                        "the colour map must be viridis, magma, inferno, plasma, coolwarm or gray, "
                        "not '%s'",
                        colormap);
    for (int level = 0; level < PALETTE_COLOURS; level++)
        for (int channel = 0; channel < 3; channel++)
            palette->colours[level][channel] =
                stops ? blend(stops, level, channel) : (unsigned char)level;
    return LCL_OK;
}

lcl_array *lcx_finite_values(const lcl_array *array) {
    if (!array) return NULL;
    lcl_array *values = lcl_astype(array, context_widest_float(array->context));
    return lcl_where(lcl_isfinite(values), values, lcl_real(NAN));
}

lcl_status lcx_find_extent(const lcl_array *values, double extent[2]) {
    extent[0] = extent[1] = NAN;
    if (values && lcl_size(values) == 0) return LCL_OK;
    lcl_array *ends[] = {lcl_nanmin(values, NULL), lcl_nanmax(values, NULL)};
    TRY(lcl_eval(ends, 2));
    for (int n = 0; n < 2; n++) {
        lcl_value value;
        TRY(lcl_item(ends[n], &value));
        extent[n] = lcx_value_real(value);
    }
    return LCL_OK;
}

static lcl_status check_shape(const lcl_array *array, const lcl_image_options *options) {
    const Layout *layout = &array->layout;
    if (is_complex(array->node->dtype))
        return lcx_fail(LCL_INVALID, "a picture can't be complex; take abs or angle");
    if (options->colormap && layout->ndim != 2)
        return lcx_fail(LCL_INVALID, "a colour map needs two axes, not the shape %s",
                        SHAPE_OF(layout));
    if ((layout->ndim == 2 || (layout->ndim == 3 && layout->shape[2] <= 4)) &&
        lcl_size(array) > 0 && larger(layout->shape[0], layout->shape[1]) <= INT32_MAX)
        return LCL_OK;
    return lcx_fail(LCL_INVALID,
                    "the shape must be (height, width), with an optional third axis of 1 to 4 "
                    "channels, not %s",
                    SHAPE_OF(layout));
}

static lcl_status choose_range(const lcl_array *array, const lcl_image_options *options,
                               double range[2]) {
    lcl_dtype dtype = array->node->dtype;
    if (options->fit) return lcx_find_extent(lcx_finite_values(array), range);
    if (options->range) {
        memcpy(range, options->range, 2 * sizeof *range);
        if (isfinite(range[1] - range[0]) && range[0] != range[1]) return LCL_OK;
        return lcx_fail(LCL_INVALID, "the range's ends must be finite, and differ");
    }
    range[0] = 0;
    range[1] = !is_integer(dtype) ? 1 : dtype == LCL_UINT16 ? UINT16_MAX : UINT8_MAX;
    if (!is_integer(dtype) || dtype == LCL_UINT16 || dtype == LCL_UINT8) return LCL_OK;
    double extent[2];
    TRY(lcx_find_extent(lcx_finite_values(array), extent));
    if (extent[0] >= range[0] && extent[1] <= range[1]) return LCL_OK;
    return lcx_fail(LCL_INVALID, "the values run from %.0f to %.0f, not 0 to 255; give a `range`",
                    extent[0], extent[1]);
}

/* The last cast clips, and makes NaN 0. */
const lcl_array *lcx_pixel_levels(const lcl_array *array, const lcl_image_options *options) {
    double range[2];
    if (check_shape(array, options) != LCL_OK || choose_range(array, options, range) != LCL_OK)
        return NULL;
    bool is_deep = array->node->dtype == LCL_UINT16 && !options->colormap;
    lcl_dtype dtype = is_deep ? LCL_UINT16 : LCL_UINT8;
    double scale = (is_deep ? UINT16_MAX : UINT8_MAX) / (range[1] - range[0]);
    if (array->node->dtype == dtype && range[0] == 0 && scale == 1) return array;
    lcl_array *values = lcl_astype(array, context_widest_float(array->context));
    return lcl_astype(lcl_round(lcl_mul(lcl_sub(values, lcl_real(range[0])), lcl_real(scale))),
                      dtype);
}
