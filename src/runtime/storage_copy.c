/* Copying parts of a storage, shard by shard, from and to wherever each is. */
#include "base/error.h"
#include "base/integer.h"
#include "runtime/storage.h"
#include "runtime/watch.h"

/* A device takes as long to start a copy as the host takes to move this much. */
#define COPY_START_BYTES (INT64_C(64) << 10)
#define FILL_BYTES (INT64_C(256) << 20) /* between looks at the watcher */

/* The other side of a copy: a buffer, or else a place whose region is one run. */
typedef struct {
    Buffer *buffer;
    Place place;
    int64_t offset; /* of the first packed byte */
    bool writing;   /* the storage */
    bool resident;
} Partner;

static lcl_status copy_on_device(Shard *shard, const Place *part, const Partner *partner) {
    lcl_context *context = shard->context;
    TRY(lcx_shard_use(shard, partner->writing));
    TRY(lcx_lane_use(context, lcx_current_lane(context), &partner->buffer->uses,
                     !partner->writing));
    Memory *sides[] = {partner->buffer->memory, shard->buffer->memory};
    for (int64_t at = part->first, to = partner->writing; at < part->end;) {
        Stretch stretch = lcx_region_stretch(&part->region, at, part->end);
        size_t offsets[] = {(size_t)(partner->offset + at),
                            (size_t)(stretch.position - shard->start)};
        TRY(context_driver(context)->copy(context_queue(context), sides[to], offsets[to],
                                          sides[!to], offsets[!to], (size_t)stretch.bytes));
        at += stretch.bytes;
    }
    return LCL_OK;
}

static lcl_status copy_resident(Shard *shard, const Place *part, const Partner *partner) {
    if (partner->buffer) return copy_on_device(shard, part, partner);
    Place other = partner->place;
    other.first = partner->offset + part->first;
    other.end = partner->offset + part->end;
    int64_t offset = part->region.offset + part->first - shard->start;
    if (!partner->writing) return lcx_receive(shard->context, &other, shard->buffer, offset);
    shard->is_clean = false;
    return lcx_send(shard->context, &other, shard->buffer, offset);
}

static lcl_status copy_absent(Shard *shard, Place *part, const Partner *partner) {
    if (partner->writing && !shard->host && !(shard->file && shard->file->is_written))
        TRY(lcx_shard_own(shard));
    if (!shard->host && !shard->file) return LCL_OK; /* there is nothing to read yet */
    *part = lcx_shard_place(shard, &part->region);
    int64_t offset = partner->offset + part->first;
    if (partner->buffer)
        return (partner->writing ? lcx_receive : lcx_send)(shard->context, part, partner->buffer,
                                                           offset);
    Place other = partner->place;
    if (other.memory) return lcx_place_move(part, other.memory + offset, partner->writing);
    other.first = offset;
    other.end = partner->offset + part->end;
    return lcx_place_move(&other, shard->host + (part->region.offset + part->first - shard->start),
                          false);
}

/* Many short runs are quicker picked out on the host. */
static bool is_finely_cut(const Shard *shard, const Place *part) {
    int64_t runs = (part->end - part->first) / part->region.shape[part->region.ndim - 1];
    return shard->holds == 0 && runs > 16 && runs * COPY_START_BYTES > shard->bytes;
}

static lcl_status copy_part(Shard *shard, const Region *region, const Partner *partner) {
    Place part = lcx_shard_place(shard, region);
    if (part.first == part.end) return LCL_OK;
    if (is_finely_cut(shard, &part) || (lcx_shard_is_shared(shard) && shard->holds == 0)) {
        TRY(lcx_shard_evict(shard));
    } else if (partner->resident) {
        TRY(lcx_shard_hold(shard));
        shard->holds--;
    }
    return shard->buffer ? copy_resident(shard, &part, partner)
                         : copy_absent(shard, &part, partner);
}

static lcl_status copy(Storage *storage, const Region *region, const Partner *partner) {
    int64_t bytes = layout_size(region);
    int64_t last = lcx_region_stretch(region, bytes - 1, bytes).position / storage->shard_bytes;
    for (int64_t n = region->offset / storage->shard_bytes; n <= last; n++)
        TRY(copy_part(&storage->shards[n], region, partner));
    return LCL_OK;
}

lcl_status lcx_storage_pack(Storage *storage, const Region *region, Buffer *buffer, int64_t offset,
                            bool resident) {
    TRY(lcx_storage_share(storage, false));
    return copy(storage, region, &(Partner){buffer, .offset = offset, .resident = resident});
}

lcl_status lcx_storage_unpack(Storage *storage, const Region *region, Buffer *buffer,
                              int64_t offset, bool resident) {
    TRY(lcx_storage_share(storage, true));
    return copy(storage, region,
                &(Partner){buffer, .offset = offset, .writing = true, .resident = resident});
}

lcl_status lcx_storage_copy(Storage *to, int64_t to_offset, Storage *from, int64_t from_offset,
                            int64_t bytes) {
    bool packs = to->bytes < from->bytes;
    Shard *held = (packs ? to : from)->shards;
    TRY(lcx_storage_hold(packs ? to : from, packs));
    held->is_clean &= !packs;
    Region region = region_of(packs ? from_offset : to_offset, bytes);
    lcl_status status = packs ? lcx_storage_pack(from, &region, held->buffer, to_offset, false)
                              : lcx_storage_unpack(to, &region, held->buffer, from_offset,
                                                   to->bytes <= lcx_device_room(to->context) / 4);
    held->holds--;
    return lcx_settle(to->context, status);
}

/* New data goes straight to a device that has room for it all. */
static bool starts_resident(const Storage *storage, int64_t offset) {
    const Shard *shard = &storage->shards[offset / storage->shard_bytes];
    return !shard->host && !shard->file && storage->bytes <= lcx_device_room(storage->context);
}

lcl_status lcx_storage_move(Storage *storage, int64_t offset, void *data, int64_t bytes,
                            bool writing) {
    if (bytes == 0) return LCL_OK;
    Region region = region_of(offset, bytes);
    Partner partner = {NULL, place_of(data, bytes), 0, writing,
                       writing && starts_resident(storage, offset)};
    return lcx_settle(storage->context, copy(storage, &region, &partner));
}

lcl_status lcx_storage_fill(Storage *storage, const HeldFile *file) {
    Partner partner = {.place = {region_of(0, storage->bytes), .file = file}, .writing = true};
    partner.resident = storage->bytes > 0 && starts_resident(storage, 0);
    Progress progress;
    lcx_progress_begin(&progress, "load", (double)storage->bytes);
    lcl_status status = LCL_OK;
    for (; status == LCL_OK && partner.offset < storage->bytes; partner.offset += FILL_BYTES) {
        Region region =
            region_of(partner.offset, smaller(storage->bytes - partner.offset, FILL_BYTES));
        status = copy(storage, &region, &partner);
        if (status == LCL_OK) status = lcx_progress_add(&progress, FILL_BYTES);
    }
    return lcx_progress_end(&progress, status);
}

static lcl_status move_or_start(Storage *storage, Copy request, bool writing) {
    TRY(lcx_storage_share(storage, writing));
    Shard *shard = storage->shards;
    if (request.waits || request.bytes == 0 || storage->shard_count > 1 || !shard->buffer)
        return lcx_storage_move(storage, (int64_t)request.offset, request.data,
                                (int64_t)request.bytes, writing);
    if (writing) shard->is_clean = false;
    return lcx_copy_directly(storage->context, shard->buffer, request, writing);
}

lcl_status lcx_storage_write(Storage *storage, Copy request) {
    return move_or_start(storage, request, true);
}

lcl_status lcx_storage_read(Storage *storage, Copy request) {
    TRY(lcx_storage_check(storage));
    return move_or_start(storage, request, false);
}
