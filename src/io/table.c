#include "io/table.h"

#include <stdlib.h>
#include <string.h>

#define NAMES_LISTED 20

OwnedTable *lcx_table_create(int capacity) {
    OwnedTable *owned = lcx_allocate_zeroed(sizeof *owned + (size_t)capacity * sizeof(lcl_column));
    if (owned) owned->table.columns = owned->columns;
    return owned;
}

lcl_column *lcx_table_add(OwnedTable *owned, const char *name, size_t length) {
    char *copy = lcx_allocate_zeroed(length + 1);
    if (!copy) return NULL;
    lcl_column *column = &owned->columns[owned->table.count++];
    column->name = memcpy(copy, name, length);
    return column;
}

void lcl_table_free(lcl_table *table) {
    if (!table) return;
    for (int n = 0; n < table->count; n++) {
        free((void *)table->columns[n].name);
        free((void *)table->columns[n].texts);
        lcl_release((lcl_array *)table->columns[n].array);
    }
    free(((OwnedTable *)table)->text);
    free(table);
}

const lcl_column *lcl_table_column(const lcl_table *table, const char *name) {
    if (!table) return NULL;
    for (int n = 0; n < table->count; n++)
        if (strcmp(table->columns[n].name, name) == 0) return &table->columns[n];
    lcx_refuse("there is no column '%s' among", name);
    for (int n = 0; n < table->count && n < NAMES_LISTED; n++)
        lcx_refuse("%s%s '%s'", lcl_error(), n ? "," : "", table->columns[n].name);
    return lcx_refuse("%s%s", lcl_error(), table->count > NAMES_LISTED ? " and more" : "");
}

const lcl_array *lcl_table_array(const lcl_table *table, const char *name) {
    const lcl_column *column = lcl_table_column(table, name);
    if (column && !column->array) lcx_refuse("column '%s' holds text", name);
    return column ? column->array : NULL;
}

typedef struct {
    const char *name;
    int position;
} Label;

static int compare_labels(const void *first, const void *second) {
    const Label *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : a->position - b->position;
}

lcl_status lcx_table_find_repeats(const lcl_table *table, bool *repeated) {
    Label *labels = lcx_allocate((size_t)table->count * sizeof *labels);
    if (!labels) return lcx_failure();
    for (int n = 0; n < table->count; n++) labels[n] = (Label){table->columns[n].name, n};
    qsort(labels, (size_t)table->count, sizeof *labels, compare_labels);
    for (int n = 0; n < table->count; n++)
        repeated[labels[n].position] = n > 0 && strcmp(labels[n].name, labels[n - 1].name) == 0;
    free(labels);
    return LCL_OK;
}

static lcl_status check_column(const lcl_column *column) {
    if (!column->name) return lcx_fail(LCL_INVALID, "a column has no name");
    if (!column->texts) return lcx_is_array(column->array, column->name) ? LCL_OK : lcx_failure();
    for (int64_t n = 0; n < column->text_count; n++)
        if (!column->texts[n]) return lcx_fail(LCL_INVALID, "%s: a text is NULL", column->name);
    return LCL_OK;
}

lcl_status lcx_table_check(const lcl_table *table) {
    if (!table) return lcx_failure();
    if (table->count < 1) return lcx_fail(LCL_INVALID, "the table is empty");
    for (int n = 0; n < table->count; n++) TRY(check_column(&table->columns[n]));
    bool *repeated = lcx_allocate_zeroed((size_t)table->count);
    lcl_status status = repeated ? lcx_table_find_repeats(table, repeated) : lcx_failure();
    for (int n = 0; n < table->count && status == LCL_OK; n++)
        if (repeated[n])
            status = lcx_fail(LCL_INVALID, "the name '%s' is given twice", table->columns[n].name);
    free(repeated);
    return status;
}
