#include "runtime/shard.h"

#include "base/error.h"
#include "base/large.h"
#include "runtime/context.h"

#include <stdlib.h>

static void enlist(Shard *shard) {
    Residents *residents = &shard->context->residents;
    shard->newer = NULL;
    shard->older = residents->newest;
    *(shard->older ? &shard->older->newer : &residents->oldest) = shard;
    residents->newest = shard;
}

static void unlist(Shard *shard) {
    Residents *residents = &shard->context->residents;
    *(shard->older ? &shard->older->newer : &residents->oldest) = shard->newer;
    *(shard->newer ? &shard->newer->older : &residents->newest) = shard->older;
}

static bool is_listed(const Shard *shard) { return shard->buffer && shard->buffer->capacity > 0; }

static void drop_buffer(Shard *shard) {
    if (is_listed(shard)) unlist(shard);
    lcx_pool_give(shard->context, shard->buffer);
    shard->buffer = NULL;
}

static void drop_host(Shard *shard) {
    if (shard->is_wrapped || !shard->host) return;
    free(shard->host);
    shard->host = NULL;
    shard->context->totals.host_bytes -= (uint64_t)shard->bytes;
}

static void take_host(Shard *shard, char *host) {
    shard->host = host;
    shard->file = NULL;
    shard->is_wrapped = false;
    shard->context->totals.host_bytes += (uint64_t)shard->bytes;
}

Place lcx_shard_place(const Shard *shard, const Region *region) {
    return (Place){*region,
                   lcx_region_before(region, shard->start),
                   lcx_region_before(region, shard->start + shard->bytes),
                   shard->host,
                   shard->start,
                   shard->file};
}

static Place whole_place(const Shard *shard) {
    Region all = region_of(shard->start, shard->bytes);
    return lcx_shard_place(shard, &all);
}

/* The GPU shapes load 16 aligned bytes at a time. */
bool lcx_shard_is_shared(const Shard *shard) {
    const Tuning *tuning = &shard->context->tuning;
    return shard->is_wrapped && tuning->shares_memory &&
           !(tuning->gpu_shape && (uintptr_t)shard->host % 16);
}

static lcl_status share(Shard *shard) {
    lcl_context *context = shard->context;
    shard->buffer = lcx_pool_adopt(
        context, context_driver(context)->allocate(context_queue(context), (size_t)shard->bytes,
                                                   MEMORY_GIVEN, shard->host));
    return shard->buffer ? LCL_OK : lcx_failure();
}

static lcl_status send(Shard *shard) {
    if (shard->host) TRY(lcx_settle(shard->context, LCL_OK));
    Buffer *buffer = lcx_pool_take(shard->context, (size_t)shard->bytes);
    if (!buffer) return lcx_failure();
    if (shard->host || shard->file) {
        Place place = whole_place(shard);
        if (lcx_send(shard->context, &place, buffer, 0) != LCL_OK) {
            lcx_pool_give(shard->context, buffer);
            return lcx_failure();
        }
    }
    shard->buffer = buffer;
    drop_host(shard);
    return LCL_OK;
}

void lcx_shard_touch(Shard *shard) {
    if (!is_listed(shard)) return;
    unlist(shard);
    enlist(shard);
}

lcl_status lcx_shard_hold(Shard *shard) {
    lcx_shard_touch(shard);
    if (!shard->buffer) {
        TRY(lcx_shard_is_shared(shard) ? share(shard) : send(shard));
        shard->is_clean = shard->host || shard->file;
        if (is_listed(shard)) enlist(shard);
    }
    shard->holds++;
    return LCL_OK;
}

lcl_status lcx_shard_use(Shard *shard, bool writing) {
    if (writing) shard->is_clean = false;
    return lcx_lane_use(shard->context, lcx_current_lane(shard->context), &shard->buffer->uses,
                        writing);
}

/* OpenCL brings memory that it was given up to date when asked to read it onto itself. */
static lcl_status save(Shard *shard, char *host) {
    lcl_context *context = shard->context;
    if (lcx_shard_is_shared(shard)) {
        TRY(lcx_shard_use(shard, true));
        Copy copy = {shard->buffer->memory, 0, (size_t)shard->bytes, host, true};
        return context_driver(context)->read(context_queue(context), copy);
    }
    Place place = place_of(host, shard->bytes);
    return lcx_settle(context, lcx_receive(context, &place, shard->buffer, 0));
}

lcl_status lcx_shard_write_back(Shard *shard) {
    if (shard->buffer && !shard->is_clean) TRY(save(shard, shard->host));
    shard->is_clean = true;
    return LCL_OK;
}

/* Fills new host memory from the buffer, or from wherever else the data is. */
static lcl_status move_to_host(Shard *shard) {
    char *host = lcx_allocate_large((size_t)shard->bytes);
    if (!host) return lcx_failure();
    Place place = whole_place(shard);
    lcl_status status = shard->buffer                ? save(shard, host)
                        : shard->host || shard->file ? lcx_place_move(&place, host, false)
                                                     : LCL_OK;
    if (status == LCL_OK) take_host(shard, host);
    else free(host);
    return status;
}

lcl_status lcx_shard_evict(Shard *shard) {
    if (!shard->buffer) return LCL_OK;
    if (!shard->is_clean) TRY(shard->is_wrapped ? save(shard, shard->host) : move_to_host(shard));
    drop_buffer(shard);
    return LCL_OK;
}

lcl_status lcx_shard_own(Shard *shard) {
    return shard->host && !shard->is_wrapped ? LCL_OK : move_to_host(shard);
}

void lcx_shard_clear(Shard *shard) {
    if (shard->is_wrapped) lcx_shard_write_back(shard);
    drop_buffer(shard);
    drop_host(shard);
}

static Shard *find_oldest(const lcl_context *context) {
    Shard *shard = context->residents.oldest;
    while (shard && shard->holds > 0) shard = shard->newer;
    return shard;
}

bool lcx_can_evict(const lcl_context *context) { return find_oldest(context) != NULL; }

lcl_status lcx_evict_oldest(lcl_context *context) { return lcx_shard_evict(find_oldest(context)); }
