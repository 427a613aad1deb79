/* Making the tables that readers return, and checking those that writers are given. */
#ifndef LCX_TABLE_H
#define LCX_TABLE_H

#include "array/handle.h"

/* It owns its columns' names, arrays and lists of texts. */
typedef struct {
    lcl_table table;
    char *text; /* what the texts point into, or NULL */
    lcl_column columns[];
} OwnedTable;

/* With room for `capacity` columns, and none yet. Free its `table` with lcl_table_free. */
OwnedTable *lcx_table_create(int capacity);

/* Adds an empty column, whose name is a copy of these bytes. */
lcl_column *lcx_table_add(OwnedTable *owned, const char *name, size_t length);

/* Says for each column whether an earlier one has its name. */
lcl_status lcx_table_find_repeats(const lcl_table *table, bool *repeated);

/* Fails unless there are columns, and each has its own name, and an array or texts. */
lcl_status lcx_table_check(const lcl_table *table);

#endif
