#include "runtime/storage.h"

#include "base/budget.h"
#include "base/error.h"
#include "base/integer.h"

#include <stdlib.h>

/* Moving this much takes about as long as starting a transfer does. */
#define PAGE_BYTES 65536

/* About what a driver spends on a buffer, however small. */
#define BUFFER_OVERHEAD 1024

struct Page {
    size_t offset, bytes;
    bool is_changed;
    Page *next_copied, *next_changed;
    _Alignas(8) char data[];
};

static void drop_pages(Storage *storage) {
    while (storage->copied) {
        Page *page = storage->copied;
        storage->copied = page->next_copied;
        storage->pages[page->offset / PAGE_BYTES] = NULL;
        free(page);
    }
}

void lcx_storage_release(Storage *storage) {
    if (!storage) return;
    drop_pages(storage);
    free(storage->pages);
    lcx_pool_give(storage->context, storage->buffer);
    lcx_free_charged(storage);
}

static void release_result(Result *result) { lcx_storage_release((Storage *)result); }

Storage *lcx_storage_create(lcl_context *context, size_t bytes) {
    Storage *storage = lcx_allocate_charged(sizeof *storage, bytes + BUFFER_OVERHEAD);
    if (!storage) return NULL;
    *storage = (Storage){.result = {release_result}, .context = context, .bytes = bytes};
    if (bytes == 0 || (storage->buffer = lcx_pool_take(context, bytes))) return storage;
    lcx_free_charged(storage);
    return NULL;
}

static lcl_status upload(Storage *storage, size_t offset, const void *data, size_t bytes) {
    lcl_context *context = storage->context;
    context->totals.uploaded += bytes;
    return context_driver(context)->write(context->queue, storage->buffer->memory, offset, data,
                                          bytes);
}

static lcl_status download(Storage *storage, size_t offset, void *data, size_t bytes) {
    lcl_context *context = storage->context;
    context->totals.downloaded += bytes;
    return context_driver(context)->read(context->queue, storage->buffer->memory, offset, data,
                                         bytes);
}

lcl_status lcx_storage_share(Storage *storage, bool writing) {
    for (Page *page; (page = storage->changed); storage->changed = page->next_changed) {
        TRY(upload(storage, page->offset, page->data, page->bytes));
        page->is_changed = false;
    }
    if (writing) drop_pages(storage);
    return LCL_OK;
}

lcl_status lcx_storage_write(Storage *storage, size_t offset, const void *data, size_t bytes) {
    TRY(lcx_storage_share(storage, true));
    return bytes ? upload(storage, offset, data, bytes) : LCL_OK;
}

lcl_status lcx_storage_check(const Storage *storage) {
    if (!storage->fault.happened) return LCL_OK;
    return lcx_routine_failure(storage->fault.happened, storage->fault.index);
}

lcl_status lcx_storage_read(Storage *storage, size_t offset, void *data, size_t bytes) {
    TRY(lcx_storage_check(storage));
    TRY(lcx_storage_share(storage, false));
    return bytes ? download(storage, offset, data, bytes) : LCL_OK;
}

static Page *copy_page(Storage *storage, size_t number) {
    size_t count = (storage->bytes - 1) / PAGE_BYTES + 1;
    if (!storage->pages && !(storage->pages = lcx_allocate_zeroed(count * sizeof(Page *))))
        return NULL;
    size_t offset = number * PAGE_BYTES,
           bytes = number + 1 < count ? PAGE_BYTES : storage->bytes - offset;
    Page *page = lcx_allocate(sizeof *page + bytes);
    if (!page || lcx_storage_check(storage) != LCL_OK ||
        download(storage, offset, page->data, bytes) != LCL_OK) {
        free(page);
        return NULL;
    }
    page->offset = offset;
    page->bytes = bytes;
    page->is_changed = false;
    page->next_copied = storage->copied;
    return storage->pages[number] = storage->copied = page;
}

void *lcx_storage_element(Storage *storage, size_t offset, bool writing) {
    Page *page = storage->pages ? storage->pages[offset / PAGE_BYTES] : NULL;
    if (!page && !(page = copy_page(storage, offset / PAGE_BYTES))) return NULL;
    if (writing && !page->is_changed) {
        page->is_changed = true;
        page->next_changed = storage->changed;
        storage->changed = page;
    }
    return page->data + offset % PAGE_BYTES;
}
