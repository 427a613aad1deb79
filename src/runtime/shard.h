/* Where data lives. A storage is one shard or, if it is too large for a buffer, several. Each is on
 * the device while there is room, and otherwise in host memory or a file. */
#ifndef LCX_SHARD_H
#define LCX_SHARD_H

#include "runtime/transfer.h"

typedef struct Shard {
    lcl_context *context;
    int64_t start, bytes; /* in its storage */
    /* The data is in `buffer`, or else `host`, or else `file`; with none, it is undefined. */
    Buffer *buffer;
    char *host;
    const HeldFile *file;
    bool is_wrapped; /* `host` is a caller's, and stays */
    bool is_clean;   /* `host` or `file` has what `buffer` has */
    int holds;       /* it stays in its buffer while there are any */
    struct Shard *older, *newer;
} Shard;

/* The shards that take up device memory, by when they were last held. */
typedef struct {
    Shard *oldest, *newest;
} Residents;

/* Whether the device can use the shard where it is on the host. */
bool lcx_shard_is_shared(const Shard *shard);

/* Makes it the last to be evicted. */
void lcx_shard_touch(Shard *shard);

/* Puts the shard on the device, and keeps it there until `holds` is lowered again. */
lcl_status lcx_shard_hold(Shard *shard);

/* Call just before queueing work on a held shard in the current lane. */
lcl_status lcx_shard_use(Shard *shard, bool writing);

/* Gives up the buffer of a shard that is not held, saving what is in it. */
lcl_status lcx_shard_evict(Shard *shard);

/* Brings a wrapped shard's host memory up to date. */
lcl_status lcx_shard_write_back(Shard *shard);

/* Moves a shard that is off the device into host memory of its own. */
lcl_status lcx_shard_own(Shard *shard);

/* The part of a region that lies in a shard that is off the device. */
Place lcx_shard_place(const Shard *shard, const Region *region);

void lcx_shard_clear(Shard *shard);

bool lcx_can_evict(const lcl_context *context);

lcl_status lcx_evict_oldest(lcl_context *context);

#endif
