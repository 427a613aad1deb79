/* Device buffers, kept by size class for reuse. Work runs in order, so a buffer can be given back
 * while kernels that use it are still queued. */
#ifndef LCX_POOL_H
#define LCX_POOL_H

#include "driver/driver.h"

#define SIZE_CLASSES 512

typedef struct Buffer {
    Memory *memory;
    size_t capacity;
    struct Buffer *next;
    uint64_t user; /* the identity of the budget that took it last */
} Buffer;

typedef struct {
    Buffer *spare[SIZE_CLASSES];
    uint64_t spare_bytes;
} Pool;

/* A buffer of at least `bytes`, within the context's limit. Under a budget, it holds no one
 * else's data. */
Buffer *lcx_pool_take(lcl_context *context, size_t bytes);

/* NULL is ignored. */
void lcx_pool_give(lcl_context *context, Buffer *buffer);

/* Returns the spare buffers to the driver. */
void lcx_pool_empty(lcl_context *context);

#endif
