/* Sorting more than the device can hold. Short rows go a batch at a time. A long row is sorted in
 * runs, which are cut into blocks. Sorting the blocks' first keys says, to within a block for each
 * run, where any range of the result comes from; the device sorts that much, and keeps the middle.
 * So the data crosses twice each way, whatever its distribution. */
#include "algorithm/sorter.h"
#include "base/large.h"

#include <stdlib.h>

#define SHORTEST_BLOCK 4

/* Keys, and values or NULL. */
typedef struct {
    const lcl_array *of[2];
} Pair;

typedef struct {
    lcl_context *context;
    bool descending;
    int64_t length, batch;
    Pair given, sorted; /* the sorted keys are NULL if they are not wanted */
    Progress progress;
} Streamer;

typedef struct {
    Pair runs;
    int64_t count, block;
    const int64_t *order; /* of the blocks, by their first keys */
} Runs;

/* The first `taken` blocks in that order, as how many of them each run has. */
typedef struct {
    int64_t taken, *blocks;
} Front;

static Pair make_pair(const Streamer *self, int64_t size) {
    Pair pair = {{0}};
    for (int n = 0; n < 2 && self->given.of[n]; n++)
        if (!(pair.of[n] = lcx_buffer(self->context, self->given.of[n]->node->dtype, size)))
            return (Pair){{0}};
    return pair;
}

static lcl_status copy_pair(Pair to, int64_t at, Pair from, int64_t first, int64_t count) {
    for (int n = 0; n < 2; n++)
        if (to.of[n]) TRY(lcx_copy_elements(to.of[n], at, from.of[n], first, count));
    return LCL_OK;
}

static lcl_status sort_pair(const Streamer *self, Pair *pair, int64_t length) {
    Sorting task = {pair->of[0], pair->of[1], .descending = self->descending, .length = length};
    lcl_status status = lcx_sort(&task);
    *pair = (Pair){{task.sorted_keys, task.sorted_values}};
    return status;
}

/* Sorts `count` of the given elements from `first`, in rows of `length`, to `at` in `to`. */
static lcl_status sort_batch(Streamer *self, int64_t first, int64_t count, int64_t length, Pair to,
                             int64_t at) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *parts[2] = {0};
    int used = self->given.of[1] ? 2 : 1;
    for (int n = 0; n < used; n++)
        parts[n] = lcl_copy(line_of(self->given.of[n], first, first + count));
    Pair pair = {{parts[0], parts[1]}};
    lcl_status status = lcl_eval(parts, used);
    if (status == LCL_OK) status = sort_pair(self, &pair, length);
    if (status == LCL_OK) status = copy_pair(to, at, pair, 0, count);
    lcl_scope_end(scope);
    return status == LCL_OK ? lcx_progress_add(&self->progress, (double)count) : status;
}

static void advance(Front *front, const Streamer *self, const Runs *runs, int64_t taken) {
    for (; front->taken < smaller(taken, divide_up(self->length, runs->block)); front->taken++)
        front->blocks[runs->order[front->taken] / (self->batch / runs->block)]++;
}

/* Where the window starts and ends in a run, as positions in the row. */
static int64_t window_start(const Streamer *self, const Runs *runs, const Front *low, int64_t run) {
    return run * self->batch + larger(low->blocks[run] - 1, 0) * runs->block;
}

static int64_t window_end(const Streamer *self, const Runs *runs, const Front *high, int64_t run) {
    return smaller(run * self->batch + high->blocks[run] * runs->block, self->length);
}

/* Writes the elements of `count` ranks from `rank` to `at`. All that the window leaves out before
 * its start has a lower rank, and all after its end a higher. Call it within a scope. */
static lcl_status merge_window(Streamer *self, const Runs *runs, Front fronts[2], int64_t rank,
                               int64_t count, int64_t at) {
    advance(&fronts[0], self, runs, rank / runs->block);
    advance(&fronts[1], self, runs, divide_up(rank + count, runs->block) + runs->count);
    int64_t size = 0;
    for (int64_t run = 0; run < runs->count; run++)
        size += window_end(self, runs, &fronts[1], run) - window_start(self, runs, &fronts[0], run);
    Pair window = make_pair(self, size);
    if (!window.of[0]) return lcx_failure();
    for (int64_t run = 0, filled = 0; run < runs->count; run++) {
        int64_t start = window_start(self, runs, &fronts[0], run),
                taken = window_end(self, runs, &fronts[1], run) - start;
        TRY(copy_pair(window, filled, runs->runs, start, taken));
        filled += taken;
        rank -= start - run * self->batch;
    }
    TRY(sort_pair(self, &window, size));
    TRY(copy_pair(self->sorted, at, window, rank, count));
    return lcx_progress_add(&self->progress, (double)count);
}

/* Keys alone are sorted with -0 apart from 0, which a stable sort takes as equal. */
static lcl_array *order_blocks(const Streamer *self, const Runs *runs) {
    const lcl_array *firsts = lcl_slice(runs->runs.of[0], 0, 0, self->length, runs->block);
    if (!firsts || runs->runs.of[1] || !is_float(firsts->node->dtype))
        return lcl_argsort(firsts, 0, self->descending, 0);
    return lcl_argsort_by((const lcl_array *[]){firsts, lcl_bit_not(lcl_signbit(firsts))}, 2,
                          self->descending, 0);
}

/* `ledger` starts as zeros: one for each block, and two for each run. */
static lcl_status merge_runs(Streamer *self, Runs runs, int64_t *ledger, int64_t at) {
    int64_t blocks = divide_up(self->length, runs.block);
    TRY(lcl_read(order_blocks(self, &runs), ledger, (size_t)blocks * sizeof *ledger));
    runs.order = ledger;
    Front fronts[] = {{0, ledger + blocks}, {0, ledger + blocks + runs.count}};
    int64_t step = self->batch - (2 * runs.count + 2) * runs.block;
    for (int64_t rank = 0; rank < self->length; rank += step) {
        lcl_scope scope = lcl_scope_begin();
        lcl_status status =
            merge_window(self, &runs, fronts, rank, smaller(step, self->length - rank), at + rank);
        lcl_scope_end(scope);
        TRY(status);
    }
    return LCL_OK;
}

/* Call it within a scope. */
static lcl_status sort_long_row(Streamer *self, int64_t at) {
    Runs runs = {.count = divide_up(self->length, self->batch)};
    runs.block = power_of_two_down(self->batch / (16 * runs.count + 16));
    if (runs.block < SHORTEST_BLOCK)
        return lcx_fail(LCL_OUT_OF_MEMORY,
                        "out of memory: %" PRId64 " keys are too many to sort in %.1f MiB",
                        self->length, in_mib(self->context->totals.memory_limit));
    if (!(runs.runs = make_pair(self, self->length)).of[0]) return lcx_failure();
    for (int64_t first = 0; first < self->length; first += self->batch) {
        int64_t count = smaller(self->batch, self->length - first);
        TRY(sort_batch(self, at + first, count, count, runs.runs, first));
    }
    int64_t *ledger = lcx_allocate_zeroed(
        (size_t)(divide_up(self->length, runs.block) + 2 * runs.count) * sizeof *ledger);
    lcl_status status = ledger ? merge_runs(self, runs, ledger, at) : lcx_failure();
    free(ledger);
    return status;
}

static lcl_status sort_rows(Streamer *self, int64_t size) {
    int64_t step = larger(self->batch / self->length, 1) * self->length;
    for (int64_t at = 0; at < size; at += step) {
        lcl_scope scope = lcl_scope_begin();
        lcl_status status =
            self->length > self->batch
                ? sort_long_row(self, at)
                : sort_batch(self, at, smaller(step, size - at), self->length, self->sorted, at);
        lcl_scope_end(scope);
        TRY(status);
    }
    return LCL_OK;
}

static int64_t element_bytes(const lcl_array *array) {
    return array ? (int64_t)lcl_dtype_size(array->node->dtype) : 0;
}

/* The sort has two buffers of each, beside its input. */
static int64_t batch_for(const lcl_array *keys, int64_t value_bytes) {
    int64_t key_bytes = element_bytes(keys);
    return smaller(
        lcx_batch(keys->context, 3 * (key_bytes + value_bytes), larger(key_bytes, value_bytes)),
        MAX_SORTED);
}

/* Positions go along as values. */
static lcl_status sort_streamed(Sorting *task) {
    int64_t size = lcl_size(task->keys);
    Streamer self = {task->keys->context, task->descending, task->length,
                     .given = {{task->keys, task->values}}};
    if (task->positions) {
        lcl_array *positions = lcl_mod(lcx_numbering(task->keys, 0), lcl_integer(task->length));
        if (!(self.given.of[1] = lcl_add(positions, lcl_integer(task->origin))))
            return lcx_failure();
    }
    self.batch = power_of_two_down(batch_for(task->keys, element_bytes(self.given.of[1])));
    if (!(self.sorted = make_pair(&self, size)).of[0]) return lcx_failure();
    task->sorted_keys = (lcl_array *)self.sorted.of[0];
    task->sorted_values = (lcl_array *)self.sorted.of[1];
    if (task->positions) self.sorted.of[0] = NULL;
    lcx_progress_begin(&self.progress, "sort", (double)size * (self.length > self.batch ? 2 : 1));
    return lcx_progress_end(&self.progress, sort_rows(&self, size));
}

lcl_status lcx_sort_any(Sorting *task) {
    if (!task->keys) return lcx_failure();
    if (lcl_size(task->keys) <=
        batch_for(task->keys, task->positions ? 8 : element_bytes(task->values)))
        return lcx_sort(task);
    context_lock(task->keys->context);
    lcl_status status = sort_streamed(task);
    context_unlock(task->keys->context);
    return status;
}
