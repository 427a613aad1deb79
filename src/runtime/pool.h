/* Device buffers, kept by size class for reuse. A buffer remembers its uses, so it can be given
 * back while they are still queued. */
#ifndef LCX_POOL_H
#define LCX_POOL_H

#include "runtime/lanes.h"

#define SIZE_CLASSES 512

typedef struct Buffer {
    Memory *memory;
    size_t capacity;
    struct Buffer *next;
    uint64_t user;         /* the identity of the budget that took it last */
    bool is_known_outside; /* so it is never used again */
    Uses uses;
} Buffer;

typedef struct {
    Buffer *spare[SIZE_CLASSES];
    uint64_t spare_bytes;
} Pool;

/* A buffer of at least `bytes`, within the context's limit, for which it evicts what it must.
 * Under a budget, it holds no one else's data. */
Buffer *lcx_pool_take(lcl_context *context, size_t bytes);

/* A buffer for memory that is not the pool's, and doesn't count against the limit. It takes over
 * `memory`, which may be NULL after a failure. */
Buffer *lcx_pool_adopt(lcl_context *context, Memory *memory);

/* Queues the zeroing of the first `bytes`, a multiple of 8, in the current lane. */
lcl_status lcx_buffer_clear(lcl_context *context, Buffer *buffer, size_t bytes);

/* NULL is ignored. */
void lcx_pool_give(lcl_context *context, Buffer *buffer);

/* Returns the spare buffers to the driver. */
void lcx_pool_empty(lcl_context *context);

#endif
