#include "runtime/pool.h"

#include "base/budget.h"
#include "base/error.h"
#include "base/integer.h"
#include "base/large.h"
#include "runtime/context.h"

#include <stdlib.h>

#define SPARE_ALLOWANCE (UINT64_C(256) << 20)

/* Each power of two has eight classes, so at most a ninth of a buffer goes unused. */
static int size_class(size_t bytes, size_t *capacity) {
    int unit = (int)larger(log2_up((int64_t)bytes) - 4, 8);
    int64_t units = divide_up((int64_t)bytes, INT64_C(1) << unit);
    *capacity = (size_t)units << unit;
    return 8 * (unit - 8) + (int)units;
}

static void destroy(lcl_context *context, Buffer *buffer) {
    context_driver(context)->release(buffer->memory);
    free(buffer);
}

void lcx_pool_empty(lcl_context *context) {
    Pool *pool = &context->pool;
    if (pool->spare_bytes == 0) return;
    /* Queued kernels would keep the memory in use beside what replaces it. */
    lcx_lanes_finish(context);
    for (int n = 0; n < SIZE_CLASSES; n++)
        while (pool->spare[n]) {
            Buffer *buffer = pool->spare[n];
            pool->spare[n] = buffer->next;
            destroy(context, buffer);
        }
    pool->spare_bytes = 0;
}

static lcl_status make_room(lcl_context *context, size_t capacity) {
    const lcl_statistics *totals = &context->totals;
    while (totals->device_bytes + capacity > totals->memory_limit) {
        if (capacity > totals->memory_limit || !lcx_can_evict(context))
            return lcx_fail(
                LCL_OUT_OF_MEMORY,
                "out of memory: %.1f MiB are needed, and %.1f of the limit of %.1f MiB are in use",
                in_mib(capacity), in_mib(totals->device_bytes), in_mib(totals->memory_limit));
        TRY(lcx_evict_oldest(context));
    }
    return LCL_OK;
}

static Buffer *describe(lcl_context *context, Memory *memory, size_t capacity) {
    Buffer *buffer = memory ? lcx_allocate(sizeof *buffer) : NULL;
    if (buffer) *buffer = (Buffer){memory, capacity};
    else if (memory) context_driver(context)->release(memory);
    return buffer;
}

Buffer *lcx_pool_adopt(lcl_context *context, Memory *memory) {
    Buffer *buffer = describe(context, memory, 0);
    if (buffer) buffer->is_known_outside = true;
    return buffer;
}

/* Other programs may leave the device with less than the limit. */
static Buffer *create(lcl_context *context, size_t capacity) {
    const lcl_statistics *totals = &context->totals;
    uint64_t spare = context->pool.spare_bytes;
    if (totals->device_bytes + capacity + spare > totals->memory_limit ||
        spare > totals->peak_device_bytes + SPARE_ALLOWANCE)
        lcx_pool_empty(context);
    Memory *memory;
    while (!(memory = context_driver(context)->allocate(context_queue(context), capacity,
                                                        MEMORY_DEVICE, NULL))) {
        if (context->pool.spare_bytes == 0 &&
            (!lcx_can_evict(context) || lcx_evict_oldest(context) != LCL_OK))
            return NULL;
        lcx_pool_empty(context);
    }
    context->totals.allocations++;
    return describe(context, memory, capacity);
}

/* One that another stream still uses would make this one wait. Oclgrind calls all of a buffer
 * uninitialised beyond what its first user uploaded. */
static Buffer *reuse(lcl_context *context, Buffer **link) {
    if (context->tuning.simulated) return NULL;
    int lane = lcx_current_lane(context);
    while (*link && !lcx_uses_allow(context, &(*link)->uses, lane)) link = &(*link)->next;
    Buffer *buffer = *link;
    if (!buffer) return NULL;
    *link = buffer->next;
    context->pool.spare_bytes -= buffer->capacity;
    return buffer;
}

lcl_status lcx_buffer_clear(lcl_context *context, Buffer *buffer, size_t bytes) {
    TRY(lcx_lane_use(context, lcx_current_lane(context), &buffer->uses, true));
    return context_driver(context)->clear(context_queue(context), buffer->memory, bytes);
}

static lcl_status hand_over(lcl_context *context, Buffer *buffer) {
    uint64_t user = lcx_budget_identity();
    if (user && user != buffer->user) TRY(lcx_buffer_clear(context, buffer, buffer->capacity & ~7));
    buffer->user = user;
    return LCL_OK;
}

Buffer *lcx_pool_take(lcl_context *context, size_t bytes) {
    lcl_statistics *totals = &context->totals;
    uint64_t largest = context->device.info.max_alloc;
    if (bytes > largest) {
        lcx_fail(LCL_OUT_OF_MEMORY,
                 "out of memory: %.1f MiB are needed, and the device's largest buffer is %.1f MiB",
                 in_mib(bytes), in_mib(largest));
        return NULL;
    }
    size_t capacity;
    Buffer **spare = &context->pool.spare[size_class(bytes, &capacity)];
    if (capacity > largest) capacity = largest;
    if (make_room(context, capacity) != LCL_OK) return NULL;
    Buffer *buffer = reuse(context, spare);
    if (!buffer && !(buffer = create(context, capacity))) return NULL;
    totals->device_bytes += buffer->capacity;
    if (totals->device_bytes > totals->peak_device_bytes)
        totals->peak_device_bytes = totals->device_bytes;
    if (hand_over(context, buffer) == LCL_OK) return buffer;
    lcx_pool_give(context, buffer);
    return NULL;
}

void lcx_pool_give(lcl_context *context, Buffer *buffer) {
    if (!buffer) return;
    context->totals.device_bytes -= buffer->capacity;
    if (buffer->is_known_outside) {
        lcx_uses_await(context, &buffer->uses);
        destroy(context, buffer);
        return;
    }
    size_t capacity;
    Buffer **spare = &context->pool.spare[size_class(buffer->capacity, &capacity)];
    buffer->next = *spare;
    *spare = buffer;
    context->pool.spare_bytes += buffer->capacity;
}
