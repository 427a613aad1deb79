/* Parts of an array's bytes, and moving them on the host. */
#ifndef LCX_REGION_H
#define LCX_REGION_H

#include "graph/layout.h"
#include "runtime/held_file.h"

/* A layout of bytes, in ascending order, whose last axis is a run of neighbours. Laid end to end,
 * they are its packed bytes. */
typedef Layout Region;

static inline Region region_of(int64_t offset, int64_t bytes) {
    return (Region){1, offset, {bytes}, {1}};
}

/* How many of the region's bytes lie before `position`. */
int64_t lcx_region_before(const Region *region, int64_t position);

/* The run that starts at packed byte `first`, cut off at packed byte `end`. */
typedef struct {
    int64_t position, bytes;
} Stretch;

Stretch lcx_region_stretch(const Region *region, int64_t first, int64_t end);

/* The packed bytes of a region from `first` to `end`, in host memory or else in a file. */
typedef struct {
    Region region;
    int64_t first, end;
    char *memory; /* where the byte at position `origin` is */
    int64_t origin;
    const HeldFile *file;
} Place;

static inline Place place_of(void *memory, int64_t bytes) {
    return (Place){region_of(0, bytes), 0, bytes, memory};
}

/* Copies a place's bytes to `packed`, or from there when `storing`, on several threads. */
lcl_status lcx_place_move(const Place *place, char *packed, bool storing);

#endif
