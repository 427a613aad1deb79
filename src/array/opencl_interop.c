/* The caller's OpenCL objects in luacl, and luacl's in the caller's hands. */
#include "array/handle.h"
#include "driver/opencl.h"
#include "luacl_opencl.h"

static Queue *queue_of(const lcl_context *context) {
    if (!context) return NULL;
    if (context->device.has_opencl) return context_queue(context);
    return lcx_refuse("%s is not an OpenCL device", context->device.info.name);
}

lcl_context *lcl_opencl_adopt_queue(cl_command_queue queue, const lcl_context_options *options) {
    static const lcl_context_options defaults;
    cl_device_id id;
    cl_command_queue_properties properties;
    if (!queue || clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL) ||
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL))
        return lcx_refuse("adopt_queue: that is not a command queue");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return lcx_refuse("adopt_queue: the queue must run its work in order");
    if (!options) options = &defaults;
    Device device;
    if (lcx_find_device(id, &device) != LCL_OK) return NULL;
    return lcx_context_open(&device, lcx_opencl_adopt(&device, options->fast_math, queue), options);
}

cl_context lcl_opencl_context(lcl_context *context) {
    const Queue *queue = queue_of(context);
    return queue ? queue->context : NULL;
}

cl_device_id lcl_opencl_device(lcl_context *context) {
    const Queue *queue = queue_of(context);
    return queue ? queue->device : NULL;
}

cl_command_queue lcl_opencl_queue(lcl_context *context) {
    const Queue *queue = queue_of(context);
    return queue ? queue->commands : NULL;
}

cl_event lcl_opencl_mark(lcl_context *context) {
    Queue *queue = queue_of(context);
    Event *event = NULL;
    if (queue && lcx_opencl_driver.mark(queue, &event) == LCL_OK) return (cl_event)event;
    if (event) lcx_opencl_driver.forget(event);
    return NULL;
}

lcl_status lcl_opencl_follow(lcl_context *context, cl_event event) {
    Queue *queue = queue_of(context);
    return queue && event ? lcx_opencl_driver.follow(queue, (Event *)event) : lcx_failure();
}

static bool can_adopt(const Queue *queue, cl_mem memory, size_t needed) {
    cl_context owner;
    size_t bytes;
    if (!memory || clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL) ||
        clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL))
        return lcx_refuse("adopt: that is not a buffer");
    if (owner != queue->context) return lcx_refuse("adopt: the buffer is in another cl_context");
    return bytes >= needed ||
           lcx_refuse("adopt: the buffer has %zu bytes, and the array needs %zu", bytes, needed);
}

lcl_array *lcl_opencl_adopt(lcl_context *context, cl_mem memory, lcl_dtype dtype, int ndim,
                            const int64_t *shape) {
    Layout layout;
    const Queue *queue = queue_of(context);
    if (!queue || !lcx_supports(context, dtype, "adopt") ||
        lcx_layout_init(&layout, "adopt", ndim, shape) != LCL_OK ||
        !can_adopt(queue, memory, (size_t)bytes_in(&layout, dtype)))
        return NULL;
    clRetainMemObject(memory);
    context_lock(context);
    Buffer *buffer = lcx_pool_adopt(context, (Memory *)memory);
    if (buffer) lcx_lane_use(context, lcx_current_lane(context), &buffer->uses, true);
    lcl_array *array = lcx_stored_array(
        lcx_storage_in_buffer(context, bytes_in(&layout, dtype), buffer), dtype, &layout);
    context_unlock(context);
    return array;
}

static lcl_status acquire(lcl_array *array, bool writing, cl_mem *memory) {
    TRY(lcx_evaluate_checked(array->context, array->node));
    if (writing) TRY(lcx_open_gate(array->context, array->node, &array->layout, NULL));
    Storage *storage = storage_of(array->node);
    if (storage->bytes == 0) return LCL_OK;
    TRY(lcx_storage_hold(storage, writing));
    storage->is_open_to_writes |= writing;
    lcl_status status = lcx_shard_use(storage->shards, writing);
    if (status == LCL_OK) *memory = (cl_mem)storage->shards->buffer->memory;
    else storage->shards->holds--;
    return status;
}

lcl_status lcl_opencl_acquire(lcl_array *array, bool writing, cl_mem *memory, int64_t *offset) {
    *memory = NULL;
    if (!(writing ? lcx_is_writable : lcx_is_array)(array, "acquire") || !queue_of(array->context))
        return lcx_failure();
    *offset = array->layout.offset;
    context_lock(array->context);
    lcl_status status = acquire(array, writing, memory);
    context_unlock(array->context);
    return status;
}

/* The caller's work may come after marks that were made since it acquired the buffer. */
static lcl_status release(Storage *storage) {
    if (storage && storage->bytes == 0) return LCL_OK;
    if (!storage || storage->shards->holds <= storage->is_lent)
        return lcx_fail(LCL_INVALID, "release: the array has not been acquired");
    bool wrote = storage->is_open_to_writes;
    if (--storage->shards->holds == storage->is_lent) storage->is_open_to_writes = false;
    TRY(lcx_storage_share(storage, wrote));
    return lcx_shard_use(storage->shards, wrote);
}

lcl_status lcl_opencl_release(lcl_array *array) {
    if (!lcx_is_array(array, "release")) return lcx_failure();
    context_lock(array->context);
    lcl_status status = release(storage_of(array->node));
    context_unlock(array->context);
    return status;
}

cl_mem lcl_opencl_export(lcl_array *array) {
    cl_mem memory;
    if (lcl_opencl_acquire(array, false, &memory, &(int64_t){0}) != LCL_OK) return NULL;
    if (!memory) return lcx_refuse("export: an empty array has no buffer");
    context_lock(array->context);
    lcx_storage_lend(storage_of(array->node));
    context_unlock(array->context);
    lcl_opencl_release(array);
    clRetainMemObject(memory);
    return memory;
}
