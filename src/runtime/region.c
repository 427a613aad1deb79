#include "runtime/region.h"

#include "base/integer.h"
#include "base/workers.h"

#include <stdatomic.h>
#include <string.h>

#define SHARE_BYTES (INT64_C(256) << 10) /* what a thread takes at a time */

int64_t lcx_region_before(const Region *region, int64_t position) {
    int64_t before = 0, rest = larger(position - region->offset, 0);
    for (int axis = 0; axis < region->ndim; axis++) {
        int64_t steps = smaller(rest / region->strides[axis], region->shape[axis]);
        before += steps * lcx_layout_span(region, axis + 1, region->ndim);
        if (steps == region->shape[axis]) break;
        rest -= steps * region->strides[axis];
    }
    return before;
}

Stretch lcx_region_stretch(const Region *region, int64_t first, int64_t end) {
    int64_t run = region->shape[region->ndim - 1];
    Stretch stretch = {region->offset, smaller(run - first % run, end - first)};
    for (int axis = region->ndim - 1; axis >= 0; first /= region->shape[axis--])
        stretch.position += first % region->shape[axis] * region->strides[axis];
    return stretch;
}

typedef struct {
    const Place *place;
    char *packed;
    bool storing;
    atomic_int error;
} Move;

static void move_stretch(Move *move, Stretch stretch, char *packed) {
    const Place *place = move->place;
    if (place->memory) {
        char *own = place->memory + (stretch.position - place->origin);
        memcpy(move->storing ? own : packed, move->storing ? packed : own, (size_t)stretch.bytes);
        return;
    }
    int error = lcx_file_move(place->file, stretch.position, packed, stretch.bytes, move->storing);
    if (error) move->error = error;
}

static void move_share(void *data, size_t number) {
    Move *move = data;
    const Place *place = move->place;
    int64_t at = place->first + (int64_t)number * SHARE_BYTES,
            end = smaller(at + SHARE_BYTES, place->end);
    while (at < end && !move->error) {
        Stretch stretch = lcx_region_stretch(&place->region, at, end);
        move_stretch(move, stretch, move->packed + (at - place->first));
        at += stretch.bytes;
    }
}

lcl_status lcx_place_move(const Place *place, char *packed, bool storing) {
    Move move = {place, packed, storing};
    lcx_parallel_for((size_t)divide_up(place->end - place->first, SHARE_BYTES), move_share, &move);
    return place->memory ? LCL_OK : lcx_file_check(place->file, move.error);
}
