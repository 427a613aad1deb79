/* The first level's bins: even shares of a sorted sample, and a table that finds them quickly. */
#include "algorithm/sorter.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SAMPLE 8192

typedef struct {
    int64_t count;
    size_t key_bytes;
    char keys[MAX_SAMPLE * sizeof(uint64_t)];
} Sample;

static uint64_t sampled(const Sample *sample, int64_t number) {
    uint64_t key = 0;
    memcpy(&key, sample->keys + (size_t)number * sample->key_bytes, sample->key_bytes);
    return key;
}

static lcl_status take_sample(const Sorter *sorter, Sample *sample) {
    const Sorting *whole = sorter->task;
    sample->count = smaller(sorter->capacity, MAX_SAMPLE);
    sample->key_bytes = (size_t)sorter->key_bytes;
    Sorting task = {.keys = lcx_sample(whole->keys, sample->count),
                    .descending = whole->descending,
                    .encoded = true,
                    .length = sample->count};
    TRY(lcx_sort(&task));
    return lcl_read(task.sorted_keys, sample->keys, (size_t)sample->count * sample->key_bytes);
}

static int64_t cell_of(const Segment *pattern, uint64_t key) {
    return (int64_t)((key - pattern->low) >> pattern->shift);
}

/* A share that starts at the same key as the one before starts just after it instead, which leaves
 * that key a bin of its own. One that has its cell to itself starts with the cell, so that no key
 * need be compared with it. */
static void place_lows(const Sample *sample, const Segment *pattern, uint64_t largest,
                       uint64_t *lows) {
    int64_t bins = pattern->bins;
    lows[0] = 0;
    for (int64_t bin = 1; bin < bins; bin++) {
        uint64_t before = sampled(sample, (bin - 1) * sample->count / bins),
                 own = sampled(sample, bin * sample->count / bins);
        uint64_t after =
            sampled(sample, smaller((bin + 1) * sample->count / bins, sample->count - 1));
        int64_t cell = cell_of(pattern, own);
        if (own == before) own += own < largest;
        else if (cell_of(pattern, before) < cell && cell < cell_of(pattern, after))
            own = pattern->low + ((uint64_t)cell << pattern->shift);
        lows[bin] = own > lows[bin - 1] ? own : lows[bin - 1];
    }
}

/* The first cell also has the keys below the sample's, and the last those above. */
static void fill_cells(const Segment *pattern, Splitters *splitters) {
    uint64_t within = (UINT64_C(1) << pattern->shift) - 1;
    uint32_t first = 0, last = 0;
    for (int64_t cell = 0; cell < CELLS; cell++) {
        for (; last + 1 < pattern->bins; last++) {
            uint64_t low = splitters->lows[last + 1];
            if (cell_of(pattern, low) > cell && cell < CELLS - 1) break;
            if (cell > 0 && cell_of(pattern, low) == cell && !((low - pattern->low) & within))
                first = last + 1;
        }
        splitters->cells[cell] = (uint16_t)(first | (last - first) << 8);
        first = last;
    }
}

lcl_status lcx_choose_splitters(const Sorter *sorter, Segment *pattern, Splitters *splitters) {
    Sample *sample = lcx_allocate(sizeof *sample);
    lcl_status status = sample ? take_sample(sorter, sample) : lcx_failure();
    if (sample && status == LCL_OK) {
        pattern->low = sampled(sample, 0);
        uint64_t range = sampled(sample, sample->count - 1) - pattern->low;
        for (pattern->shift = 0; range >> pattern->shift >= CELLS;) pattern->shift++;
        place_lows(sample, pattern, UINT64_MAX >> (64 - 8 * sorter->key_bytes), splitters->lows);
        fill_cells(pattern, splitters);
    }
    free(sample);
    return status;
}
