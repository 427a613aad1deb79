#include "cli/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ROWS 1024 /* the last is for all the others */

typedef struct {
    char name[64];
    uint64_t kernel;
    double runs, bytes, seconds;
} Row;

static Row rows[MAX_ROWS];
static size_t row_count;

static Row *find_row(const lcl_measurement *measurement) {
    for (Row *row = rows; row < rows + row_count; row++)
        if (row->kernel == measurement->kernel &&
            strncmp(row->name, measurement->name, sizeof row->name - 1) == 0)
            return row;
    if (row_count == MAX_ROWS) return &rows[MAX_ROWS - 1];
    Row *row = &rows[row_count++];
    row->kernel = measurement->kernel;
    snprintf(row->name, sizeof row->name, "%s",
             row_count < MAX_ROWS ? measurement->name : "others");
    return row;
}

void add_to_profile(void *unused, const lcl_measurement *measurement) {
    (void)unused;
    Row *row = find_row(measurement);
    row->runs++;
    row->bytes += (double)measurement->bytes;
    row->seconds += measurement->seconds;
}

static int longest_first(const void *first, const void *second) {
    const Row *a = first, *b = second;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

void print_profile(void) {
    qsort(rows, row_count, sizeof *rows, longest_first);
    fprintf(stderr, "%8s %12s %12s %8s  %s\n", "runs", "ms", "MB", "GB/s", "kernel or transfer");
    for (const Row *row = rows; row < rows + row_count; row++)
        fprintf(stderr, "%8.0f %12.3f %12.3f %8.1f  %s\n", row->runs, 1e3 * row->seconds,
                1e-6 * row->bytes, 1e-9 * row->bytes / row->seconds, row->name);
}
