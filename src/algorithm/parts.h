/* Searches and scatters reach anywhere in a table, so one that the device can't keep is cut into
 * parts, and each part is visited if any element needs it. Call these within a scope. */
#ifndef LCX_PARTS_H
#define LCX_PARTS_H

#include "array/handle.h"

/* The most bytes of a table that stay on the device while tiles pass. */
int64_t lcx_largest_table(lcl_context *context);

/* Is given the rows from `start` to `end`, and a mask of the elements that need them. */
typedef lcl_status PartVisitor(void *data, int64_t start, int64_t end, const lcl_array *mask);

typedef struct {
    const char *name;
    int64_t rows, part_rows;
    PartVisitor *visit;
    void *data;
} Parts;

/* `numbers` has the part that each element needs, from 0. Each visit has a scope of its own. */
lcl_status lcx_visit_parts(const Parts *parts, const lcl_array *numbers);

#endif
