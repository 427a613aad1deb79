/* Arrays in a caller's host memory. */
#include "array/handle.h"

lcl_array *lcl_wrap(lcl_context *context, void *data, lcl_dtype dtype, int ndim,
                    const int64_t *shape) {
    Layout layout;
    if (!lcx_supports(context, dtype, "wrap") ||
        lcx_layout_init(&layout, "wrap", ndim, shape) != LCL_OK)
        return NULL;
    if (!data && layout_size(&layout) > 0) return lcx_refuse("wrap: the data is NULL");
    if ((uintptr_t)data % lcl_dtype_size(part_dtype(dtype)))
        return lcx_refuse("wrap: the data is not aligned for %s", lcl_dtype_name(dtype));
    context_lock(context);
    lcl_array *array =
        lcx_stored_array(lcx_storage_wrap(context, bytes_in(&layout, dtype), data), dtype, &layout);
    context_unlock(context);
    return array;
}

typedef enum { LOOKING, WRITING, ENDING, LEAVING } Purpose;

static lcl_status prepare_shard(Shard *shard, Purpose purpose) {
    if (purpose == ENDING) return LCL_OK;
    if (purpose == LOOKING) return lcx_shard_write_back(shard);
    if (shard->holds > 0) return lcx_fail(LCL_INVALID, "the array's buffer has been handed out");
    TRY(lcx_shard_evict(shard));
    return purpose == LEAVING ? lcx_shard_own(shard) : LCL_OK;
}

static lcl_status prepare(lcl_array *array, Purpose purpose) {
    Storage *storage = storage_of(array->node);
    if (!storage || (storage->bytes > 0 && !storage->shards[storage->shard_count - 1].is_wrapped))
        return lcx_fail(LCL_INVALID, "the array is not from lcl_wrap");
    if (purpose == WRITING) TRY(lcx_open_gate(array->context, array->node, &array->layout, NULL));
    TRY(lcx_storage_share(storage, purpose != LOOKING));
    for (int64_t n = 0; n < storage->shard_count; n++)
        TRY(prepare_shard(&storage->shards[n], purpose));
    if (purpose == LEAVING) lcx_storage_answer_for(storage);
    return LCL_OK;
}

static lcl_status prepare_locked(lcl_array *array, Purpose purpose, const char *name) {
    if (!(purpose == WRITING ? lcx_is_writable : lcx_is_array)(array, name)) return lcx_failure();
    context_lock(array->context);
    lcl_status status = prepare(array, purpose);
    context_unlock(array->context);
    return status == LCL_OK ? LCL_OK : lcx_blame(name);
}

lcl_status lcl_host_begin(lcl_array *array, bool writing) {
    return prepare_locked(array, writing ? WRITING : LOOKING, "host_begin");
}

/* lcl_host_begin has left no other copy to go stale. */
lcl_status lcl_host_end(lcl_array *array) { return prepare_locked(array, ENDING, "host_end"); }

lcl_status lcl_detach(lcl_array *array) { return prepare_locked(array, LEAVING, "detach"); }
