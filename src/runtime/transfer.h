/* Moving bytes between the host and a buffer. A card copies ordinary memory slowly, so large moves
 * go through a ring of pinned slots, which threads fill or empty while it copies the others. */
#ifndef LCX_TRANSFER_H
#define LCX_TRANSFER_H

#include "runtime/pool.h"
#include "runtime/region.h"

#define RING_SLOTS 4

typedef struct {
    Memory *memory; /* or NULL */
    char *data;
    size_t bytes;
} Pinned;

typedef struct {
    Pinned pinned;
    Ticket copied;
    bool is_awaited; /* its bytes have yet to go to `place` */
    Place place;
} Slot;

typedef struct {
    Slot slots[RING_SLOTS];
    unsigned turn;
} Ring;

lcl_status lcx_pin(lcl_context *context, Pinned *pinned, size_t bytes);

void lcx_unpin(lcl_context *context, Pinned *pinned);

/* Copies a place to `offset` in a buffer. The place is finished with when this returns. */
lcl_status lcx_send(lcl_context *context, const Place *place, Buffer *buffer, int64_t offset);

/* Starts the reverse. Whether or not it fails, the place is in use until lcx_settle returns. */
lcl_status lcx_receive(lcl_context *context, const Place *place, Buffer *buffer, int64_t offset);

/* Ends every lcx_receive. Returns `status`, or else its own failure. */
lcl_status lcx_settle(lcl_context *context, lcl_status status);

/* Queues one copy in the current lane. */
lcl_status lcx_copy_directly(lcl_context *context, Buffer *buffer, Copy copy, bool sending);

void lcx_rings_close(lcl_context *context);

#endif
