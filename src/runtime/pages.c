/* Single elements, for which the host copies a page at a time. */
#include "base/error.h"
#include "base/integer.h"
#include "runtime/storage.h"

#include <stdlib.h>

/* Moving this much takes about as long as starting a transfer does. */
#define PAGE_BYTES 65536
#define MAX_PAGES 4096 /* of one storage */

struct Page {
    int64_t offset, bytes;
    bool is_changed;
    Page *next_copied, *next_changed;
    _Alignas(8) char data[];
};

static void drop_pages(Pages *pages) {
    while (pages->table && pages->copied) {
        Page *page = pages->copied;
        pages->copied = page->next_copied;
        pages->table[page->offset / PAGE_BYTES] = NULL;
        free(page);
    }
    pages->count = 0;
}

void lcx_pages_clear(Pages *pages) {
    drop_pages(pages);
    free(pages->table);
}

lcl_status lcx_storage_share(Storage *storage, bool writing) {
    Pages *pages = &storage->pages;
    for (Page *page; (page = pages->changed); pages->changed = page->next_changed) {
        TRY(lcx_storage_move(storage, page->offset, page->data, page->bytes, true));
        page->is_changed = false;
    }
    if (writing) drop_pages(pages);
    return LCL_OK;
}

static lcl_status prepare(Storage *storage) {
    Pages *pages = &storage->pages;
    TRY(lcx_storage_check(storage));
    if (pages->count == MAX_PAGES) TRY(lcx_storage_share(storage, true));
    if (!pages->table)
        pages->table =
            lcx_allocate_zeroed((size_t)divide_up(storage->bytes, PAGE_BYTES) * sizeof(Page *));
    return pages->table ? LCL_OK : lcx_failure();
}

static Page *copy_page(Storage *storage, int64_t number) {
    Pages *pages = &storage->pages;
    int64_t offset = number * PAGE_BYTES, bytes = smaller(storage->bytes - offset, PAGE_BYTES);
    Page *page = prepare(storage) == LCL_OK ? lcx_allocate(sizeof *page + (size_t)bytes) : NULL;
    if (!page || lcx_storage_move(storage, offset, page->data, bytes, false) != LCL_OK) {
        free(page);
        return NULL;
    }
    *page = (Page){offset, bytes, .next_copied = pages->copied};
    pages->count++;
    return pages->table[number] = pages->copied = page;
}

void *lcx_storage_element(Storage *storage, size_t offset, bool writing) {
    Pages *pages = &storage->pages;
    Page *page = pages->table ? pages->table[offset / PAGE_BYTES] : NULL;
    if (!page && !(page = copy_page(storage, (int64_t)(offset / PAGE_BYTES)))) return NULL;
    if (writing && !page->is_changed) {
        page->is_changed = true;
        page->next_changed = pages->changed;
        pages->changed = page;
    }
    return page->data + offset % PAGE_BYTES;
}
