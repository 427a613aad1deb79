/* Arrays as text: nested braces, with the columns aligned. */
#include "array/handle.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SHOWN 1000 /* elements, beyond which only each axis's ends are shown */
#define SHOWN_AT_EACH_END 3
#define LINE_WIDTH 80

typedef struct {
    const lcl_array *array;
    int64_t index[LCL_MAX_AXES];
    int64_t ends; /* positions shown at each end of an axis */
    int width;    /* of the widest element so far */
    Text text;
} Printer;

static void format_real(char *cell, size_t size, double real, int digits) {
    snprintf(cell, size, "%.*g", digits, isnan(real) ? fabs(real) : real);
    size_t whole = strspn(cell, "-0123456789");
    if (!cell[whole]) snprintf(cell + whole, size - whole, ".0");
    else if (cell[whole] == ',') cell[whole] = '.'; /* the locale's */
}

static void format_complex(char *cell, size_t size, const double parts[2], int digits) {
    char real[32], imaginary[32];
    format_real(real, sizeof real, parts[0], digits);
    format_real(imaginary, sizeof imaginary, parts[1], digits);
    snprintf(cell, size, "%s%s%si", real, imaginary[0] == '-' ? "" : "+", imaginary);
}

static lcl_status print_element(Printer *printer) {
    lcl_value value;
    char cell[72];
    int digits = part_dtype(lcl_dtype_of(printer->array)) == LCL_FLOAT32 ? 7 : 9;
    TRY(lcl_get(printer->array, printer->index, &value));
    switch (value.kind) {
    case LCL_KIND_BOOL:
        snprintf(cell, sizeof cell, "%s", value.as.integer ? "true" : "false");
        break;
    case LCL_KIND_SIGNED: snprintf(cell, sizeof cell, "%" PRId64, value.as.integer); break;
    case LCL_KIND_UNSIGNED: snprintf(cell, sizeof cell, "%" PRIu64, value.as.natural); break;
    case LCL_KIND_FLOAT: format_real(cell, sizeof cell, value.as.real, digits); break;
    default: format_complex(cell, sizeof cell, value.as.parts, digits);
    }
    printer->width = (int)larger(printer->width, (int64_t)strlen(cell));
    lcx_text_add(&printer->text, "%*s", printer->width, cell);
    return LCL_OK;
}

/* What goes before entry number `shown` of an axis. */
static void separate(Printer *printer, int axis, int64_t shown) {
    int ndim = printer->array->layout.ndim;
    int64_t fewest = is_complex(lcl_dtype_of(printer->array)) ? SHOWN_AT_EACH_END + 1
                                                              : 2 * SHOWN_AT_EACH_END + 1;
    int64_t per_line = larger((LINE_WIDTH - ndim) / (printer->width + 2), fewest);
    if (shown == 0) return;
    if (axis == ndim - 1 && shown % per_line != 0) lcx_text_add(&printer->text, ", ");
    else lcx_text_add(&printer->text, ",\n%s%*s", axis < ndim - 2 ? "\n" : "", axis + 1, "");
}

static lcl_status print_axis(Printer *printer, int axis) {
    if (axis == printer->array->layout.ndim) return print_element(printer);
    int64_t length = printer->array->layout.shape[axis], shown = 0;
    lcx_text_add(&printer->text, "{");
    for (int64_t n = 0; n < length; n++) {
        separate(printer, axis, shown++);
        if (n == printer->ends && length > 2 * printer->ends) {
            lcx_text_add(&printer->text, "...");
            n = length - printer->ends - 1;
            continue;
        }
        printer->index[axis] = n;
        TRY(print_axis(printer, axis + 1));
    }
    lcx_text_add(&printer->text, "}");
    return LCL_OK;
}

static lcl_status print_array(Printer *printer) {
    int64_t size = lcl_size(printer->array);
    printer->ends = size <= MAX_SHOWN                  ? MAX_SHOWN
                    : printer->array->layout.ndim <= 3 ? SHOWN_AT_EACH_END
                                                       : 1;
    /* The first pass finds the width. */
    for (int pass = 0; pass < 2 && size > 0; pass++) {
        printer->text.length = 0;
        TRY(print_axis(printer, 0));
    }
    lcx_text_add(&printer->text, "%s %s", size ? "" : "{}",
                 lcl_dtype_name(lcl_dtype_of(printer->array)));
    if (size == 0 || size > MAX_SHOWN)
        lcx_text_add(&printer->text, " %s", SHAPE_OF(&printer->array->layout));
    return LCL_OK;
}

char *lcl_to_string(const lcl_array *array) {
    if (!lcx_is_array(array, "tostring")) return NULL;
    Printer printer = {.array = array};
    if (print_array(&printer) == LCL_OK) return lcx_text_finish(&printer.text);
    free(printer.text.data);
    return NULL;
}
