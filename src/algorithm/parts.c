#include "algorithm/parts.h"

#include "runtime/watch.h"

/* The parts are counted in a table too, so with less room the cutting would never end. */
#define SMALLEST_TABLE 4096

int64_t lcx_largest_table(lcl_context *context) {
    context_lock(context);
    int64_t bytes = smaller(lcx_device_room(context) / 8 * 5, lcx_largest_shard(context));
    context_unlock(context);
    return larger(bytes, SMALLEST_TABLE);
}

static lcl_status visit_part(const Parts *parts, const lcl_array *numbers, const lcl_array *needs,
                             int64_t number) {
    lcl_value need;
    TRY(lcl_get(needs, &number, &need));
    if (need.as.integer == 0) return LCL_OK;
    int64_t start = number * parts->part_rows;
    lcl_scope scope = lcl_scope_begin();
    lcl_status status =
        parts->visit(parts->data, start, smaller(start + parts->part_rows, parts->rows),
                     lcl_eq(numbers, lcl_integer(number)));
    lcl_scope_end(scope);
    return status;
}

lcl_status lcx_visit_parts(const Parts *parts, const lcl_array *numbers) {
    int64_t count = divide_up(parts->rows, parts->part_rows);
    const lcl_array *needs = lcl_bincount(numbers, NULL, count, 0);
    lcl_status status = LCL_OK;
    Progress progress;
    lcx_progress_begin(&progress, parts->name, (double)count);
    for (int64_t number = 0; number < count && status == LCL_OK; number++) {
        status = visit_part(parts, numbers, needs, number);
        if (status == LCL_OK) status = lcx_progress_add(&progress, 1);
    }
    return lcx_progress_end(&progress, status);
}
