#include "runtime/pool.h"

#include "base/budget.h"
#include "base/error.h"
#include "base/integer.h"
#include "runtime/context.h"

#include <stdlib.h>

#define MIB (1024.0 * 1024.0)
#define SPARE_ALLOWANCE (UINT64_C(256) << 20)

/* Each power of two has eight classes, so at most a ninth of a buffer goes unused. */
static int size_class(size_t bytes, size_t *capacity) {
    int unit = (int)larger(log2_up((int64_t)bytes) - 4, 8);
    int64_t units = divide_up((int64_t)bytes, INT64_C(1) << unit);
    *capacity = (size_t)units << unit;
    return 8 * (unit - 8) + (int)units;
}

void lcx_pool_empty(lcl_context *context) {
    Pool *pool = &context->pool;
    if (pool->spare_bytes == 0) return;
    /* Queued kernels would keep the memory in use beside what replaces it. */
    context_driver(context)->finish(context->queue);
    for (int n = 0; n < SIZE_CLASSES; n++)
        while (pool->spare[n]) {
            Buffer *buffer = pool->spare[n];
            pool->spare[n] = buffer->next;
            context_driver(context)->release(buffer->memory);
            free(buffer);
        }
    pool->spare_bytes = 0;
}

static lcl_status make_room(lcl_context *context, size_t capacity) {
    const lcl_statistics *totals = &context->totals;
    uint64_t needed = totals->device_bytes + capacity, spare = context->pool.spare_bytes;
    if (needed > totals->memory_limit)
        return lcx_fail(
            LCL_OUT_OF_MEMORY,
            "out of memory: %.1f MiB are needed, and %.1f of the limit of %.1f MiB are in use",
            (double)capacity / MIB, (double)totals->device_bytes / MIB,
            (double)totals->memory_limit / MIB);
    if (needed + spare > totals->memory_limit ||
        spare > totals->peak_device_bytes + SPARE_ALLOWANCE)
        lcx_pool_empty(context);
    return LCL_OK;
}

static Buffer *create(lcl_context *context, size_t capacity) {
    if (make_room(context, capacity) != LCL_OK) return NULL;
    Buffer *buffer = lcx_allocate(sizeof *buffer);
    if (!buffer) return NULL;
    *buffer = (Buffer){context_driver(context)->allocate(context->queue, capacity), capacity, NULL};
    if (!buffer->memory) {
        lcx_pool_empty(context);
        buffer->memory = context_driver(context)->allocate(context->queue, capacity);
    }
    if (!buffer->memory) {
        free(buffer);
        return NULL;
    }
    context->totals.allocations++;
    return buffer;
}

/* lcl_device_bytes reads the count without the lock. */
static void set_bytes_in_use(lcl_statistics *totals, uint64_t bytes) {
    __atomic_store_n(&totals->device_bytes, bytes, __ATOMIC_RELAXED);
    if (bytes > totals->peak_device_bytes) totals->peak_device_bytes = bytes;
}

static lcl_status hand_over(lcl_context *context, Buffer *buffer) {
    uint64_t user = lcx_budget_identity();
    if (user && user != buffer->user)
        TRY(context_driver(context)->clear(context->queue, buffer->memory, buffer->capacity & ~7));
    buffer->user = user;
    return LCL_OK;
}

Buffer *lcx_pool_take(lcl_context *context, size_t bytes) {
    uint64_t largest = context->device.info.max_alloc;
    if (bytes > largest) {
        lcx_fail(LCL_OUT_OF_MEMORY,
                 "out of memory: %.1f MiB are needed, and the device's largest buffer is %.1f MiB",
                 (double)bytes / MIB, (double)largest / MIB);
        return NULL;
    }
    size_t capacity;
    Buffer **spare = &context->pool.spare[size_class(bytes, &capacity)];
    Buffer *buffer = *spare;
    if (buffer) {
        *spare = buffer->next;
        context->pool.spare_bytes -= buffer->capacity;
    } else if (!(buffer = create(context, capacity < largest ? capacity : largest))) {
        return NULL;
    }
    set_bytes_in_use(&context->totals, context->totals.device_bytes + buffer->capacity);
    if (hand_over(context, buffer) == LCL_OK) return buffer;
    lcx_pool_give(context, buffer);
    return NULL;
}

void lcx_pool_give(lcl_context *context, Buffer *buffer) {
    if (!buffer) return;
    size_t capacity;
    Buffer **spare = &context->pool.spare[size_class(buffer->capacity, &capacity)];
    buffer->next = *spare;
    *spare = buffer;
    context->pool.spare_bytes += buffer->capacity;
    set_bytes_in_use(&context->totals, context->totals.device_bytes - buffer->capacity);
}
