/* From an array's values to levels of brightness, and from those to colours. */
#ifndef LCX_PIXELS_H
#define LCX_PIXELS_H

#include "array/handle.h"

#define PALETTE_COLOURS 256

typedef struct {
    unsigned char colours[PALETTE_COLOURS][3];
} Palette;

lcl_status lcx_make_palette(const char *colormap, Palette *palette);

/* Call the rest within a scope. */

/* The array as uint8 or uint16, if it has a picture's shape. */
const lcl_array *lcx_pixel_levels(const lcl_array *array, const lcl_image_options *options);

/* As floats, with NaN in place of any that is not finite. */
lcl_array *lcx_finite_values(const lcl_array *array);

/* The least and greatest of an array's values that are not NaN; NaN if there are none. */
lcl_status lcx_find_extent(const lcl_array *values, double extent[2]);

#endif
