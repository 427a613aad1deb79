/* Picking scattered elements out of a storage, on the host. */
#include "base/error.h"
#include "base/integer.h"
#include "base/workers.h"
#include "runtime/storage.h"

#include <string.h>

#define FEW_RUNS 4096 /* which are quicker fetched one by one than by evicting their shards */
#define SHARE 16384   /* elements that a thread takes at a time */

typedef struct {
    Storage *storage;
    const int64_t *positions;
    int64_t count, size;
    char *data;
    atomic_int error;
} Picking;

/* How many positions from the one at `first` are neighbours in one shard. */
static int64_t run_length(const Picking *picking, int64_t first, int64_t end) {
    const int64_t *at = picking->positions;
    int64_t next = first + 1;
    while (next < end && at[next] == at[next - 1] + 1 &&
           at[next] * picking->size % picking->storage->shard_bytes != 0)
        next++;
    return next - first;
}

static bool has_few_runs(const Picking *picking) {
    int64_t first = 0;
    for (int runs = 0; runs < FEW_RUNS && first < picking->count; runs++)
        first += run_length(picking, first, picking->count);
    return first == picking->count;
}

static lcl_status fetch_each_run(const Picking *picking) {
    int64_t size = picking->size;
    for (int64_t n = 0, length; n < picking->count; n += length) {
        length = run_length(picking, n, picking->count);
        TRY(lcx_storage_move(picking->storage, picking->positions[n] * size,
                             picking->data + n * size, length * size, false));
    }
    return LCL_OK;
}

static void pick_share(void *data, size_t number) {
    Picking *picking = data;
    const Storage *storage = picking->storage;
    int64_t size = picking->size, end = smaller((int64_t)(number + 1) * SHARE, picking->count);
    for (int64_t n = (int64_t)number * SHARE, length; n < end; n += length) {
        length = run_length(picking, n, end);
        int64_t offset = picking->positions[n] * size;
        const Shard *shard = &storage->shards[offset / storage->shard_bytes];
        char *to = picking->data + n * size;
        int error = shard->host ? 0 : lcx_file_move(shard->file, offset, to, length * size, false);
        if (shard->host) memcpy(to, shard->host + (offset - shard->start), (size_t)(length * size));
        if (error) picking->error = error;
    }
}

lcl_status lcx_storage_pick(Storage *storage, const int64_t *positions, int64_t count, int64_t size,
                            void *data) {
    Picking picking = {storage, positions, count, size, data};
    TRY(lcx_storage_share(storage, false));
    if (storage->shards->holds > 0 || has_few_runs(&picking)) return fetch_each_run(&picking);
    for (int64_t n = 0; n < storage->shard_count; n++) TRY(lcx_shard_evict(&storage->shards[n]));
    lcx_parallel_for((size_t)divide_up(count, SHARE), pick_share, &picking);
    return storage->file ? lcx_file_check(storage->file, picking.error) : LCL_OK;
}
