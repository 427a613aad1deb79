#include "runtime/storage.h"

#include "base/budget.h"
#include "base/error.h"
#include "base/integer.h"
#include "base/large.h"

/* About what a driver spends on a buffer, however small. */
#define BUFFER_OVERHEAD 1024

#define SMALLEST_SHARD 4096

int64_t lcx_largest_shard(const lcl_context *context) {
    return smaller((int64_t)context->device.info.max_alloc,
                   (int64_t)(context->totals.memory_limit / 4 * 3));
}

/* The pool rounds sizes up by as much as an eighth. */
int64_t lcx_device_room(const lcl_context *context) {
    return ((int64_t)context->totals.memory_limit - context->lent_bytes) / 8 * 7;
}

static int64_t choose_shard_bytes(const lcl_context *context, int64_t bytes) {
    int64_t largest = lcx_largest_shard(context);
    if (bytes <= largest) return larger(bytes, 1);
    return power_of_two_down(
        clamped((int64_t)context->totals.memory_limit / 32, SMALLEST_SHARD, largest));
}

/* lcl_array_bytes reads the count without the lock. */
static void count_bytes(lcl_context *context, int64_t bytes) {
    __atomic_store_n(&context->array_bytes, context->array_bytes + bytes, __ATOMIC_RELAXED);
}

static void release_result(Result *result) { lcx_storage_release((Storage *)result); }

/* `owned` is how much memory it answers for. */
static Storage *create(lcl_context *context, int64_t bytes, int64_t owned, int64_t shard_bytes) {
    if (owned > context->array_limit - context->array_bytes) {
        lcx_fail(LCL_OUT_OF_MEMORY,
                 "out of memory: %.1f MiB are needed, and %.1f of the %.1f MiB that the device and "
                 "the host can hold are in use",
                 in_mib((uint64_t)owned), in_mib((uint64_t)context->array_bytes),
                 in_mib((uint64_t)context->array_limit));
        return NULL;
    }
    int64_t count = divide_up(bytes, shard_bytes);
    Storage *storage = lcx_allocate_charged(sizeof *storage + (size_t)count * sizeof(Shard),
                                            (uint64_t)owned + BUFFER_OVERHEAD);
    if (!storage) return NULL;
    *storage = (Storage){
        {release_result, owned}, context, bytes, .shard_bytes = shard_bytes, .shard_count = count};
    for (int64_t n = 0, start = 0; n < count; n++, start += shard_bytes)
        storage->shards[n] = (Shard){context, start, smaller(bytes - start, shard_bytes)};
    count_bytes(context, owned);
    return storage;
}

Storage *lcx_storage_create(lcl_context *context, int64_t bytes) {
    return create(context, bytes, bytes, choose_shard_bytes(context, bytes));
}

Storage *lcx_storage_wrap(lcl_context *context, int64_t bytes, void *data) {
    Storage *storage = create(context, bytes, 0, choose_shard_bytes(context, bytes));
    for (int64_t n = 0; storage && n < storage->shard_count; n++) {
        storage->shards[n].host = (char *)data + storage->shards[n].start;
        storage->shards[n].is_wrapped = true;
    }
    return storage;
}

Storage *lcx_storage_in_file(lcl_context *context, int64_t bytes, HeldFile *file) {
    Storage *storage = file ? create(context, bytes, 0, choose_shard_bytes(context, bytes)) : NULL;
    if (!storage) {
        lcx_file_release(file);
        return NULL;
    }
    storage->file = file;
    for (int64_t n = 0; n < storage->shard_count; n++) storage->shards[n].file = file;
    return storage;
}

Storage *lcx_storage_in_buffer(lcl_context *context, int64_t bytes, Buffer *buffer) {
    Storage *storage = buffer ? create(context, bytes, 0, larger(bytes, 1)) : NULL;
    if (!storage || bytes == 0) {
        lcx_pool_give(context, buffer);
        return storage;
    }
    storage->shards->buffer = buffer;
    lcx_storage_lend(storage);
    return storage;
}

void lcx_storage_lend(Storage *storage) {
    if (storage->is_lent) return;
    Shard *shard = storage->shards;
    shard->holds++;
    storage->is_lent = shard->buffer->is_known_outside = true;
    storage->context->lent_bytes += (int64_t)shard->buffer->capacity;
}

void lcx_storage_release(Storage *storage) {
    if (!storage) return;
    if (storage_is_fixed(storage)) lcx_storage_share(storage, false);
    if (storage->is_lent)
        storage->context->lent_bytes -= (int64_t)storage->shards->buffer->capacity;
    for (int64_t n = 0; n < storage->shard_count; n++) lcx_shard_clear(&storage->shards[n]);
    lcx_pages_clear(&storage->pages);
    lcx_file_release(storage->file);
    count_bytes(storage->context, -storage->result.owned_bytes);
    lcx_free_charged(storage);
}

void lcx_storage_answer_for(Storage *storage) {
    count_bytes(storage->context, storage->bytes - storage->result.owned_bytes);
    storage->result.owned_bytes = storage->bytes;
}

int64_t lcx_storage_footprint(const Storage *storage) {
    bool is_free = storage->bytes == 0 || storage->is_lent || lcx_shard_is_shared(storage->shards);
    return is_free ? 0 : storage->bytes;
}

int64_t lcx_storage_absence(const Storage *storage) {
    int64_t bytes = lcx_storage_footprint(storage);
    for (int64_t n = 0; n < storage->shard_count && bytes > 0; n++)
        if (storage->shards[n].buffer) bytes -= storage->shards[n].bytes;
    return bytes;
}

lcl_status lcx_storage_require_one_shard(const Storage *storage) {
    if (storage->shard_count <= 1) return LCL_OK;
    return lcx_fail(LCL_OUT_OF_MEMORY,
                    "out of memory: an array of %.1f MiB is needed in one piece, and the "
                    "device and the limit allow %.1f MiB",
                    in_mib((uint64_t)storage->bytes),
                    in_mib((uint64_t)lcx_largest_shard(storage->context)));
}

lcl_status lcx_storage_hold(Storage *storage, bool writing) {
    TRY(lcx_storage_require_one_shard(storage));
    TRY(lcx_storage_share(storage, writing));
    return lcx_shard_hold(storage->shards);
}

lcl_status lcx_storage_check(const Storage *storage) {
    const Fault *fault = &storage->fault;
    return fault->happened ? lcx_routine_failure(fault->happened, fault->index) : LCL_OK;
}
