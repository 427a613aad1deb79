/* The bytes of a result. They live on the device; the host keeps copies of the pages whose elements
 * it reads or writes one at a time. */
#ifndef LCX_STORAGE_H
#define LCX_STORAGE_H

#include "graph/node.h"
#include "runtime/context.h"

typedef struct Page Page;

/* An index that was out of range, or a routine that failed, when the data or what it came from was
 * computed. lcx_routine_failure reads the first two words. */
typedef struct {
    int64_t happened, index;
    int64_t started; /* for the kernel's own use */
} Fault;

typedef struct {
    Result result;
    lcl_context *context;
    size_t bytes;
    Buffer *buffer;         /* NULL when empty */
    Page **pages;           /* by number, or NULL */
    Page *copied, *changed; /* lists */
    Fault fault;
} Storage;

static inline Storage *storage_of(const Node *node) { return (Storage *)node->result; }

/* Its contents are undefined. */
Storage *lcx_storage_create(lcl_context *context, size_t bytes);

/* NULL is ignored. */
void lcx_storage_release(Storage *storage);

/* Readies the device's copy for a kernel that will read it, and perhaps write it. */
lcl_status lcx_storage_share(Storage *storage, bool writing);

lcl_status lcx_storage_write(Storage *storage, size_t offset, const void *data, size_t bytes);

/* Fails if the storage has a fault. So do the next two. */
lcl_status lcx_storage_check(const Storage *storage);

lcl_status lcx_storage_read(Storage *storage, size_t offset, void *data, size_t bytes);

/* The host's copy of an element, valid until the next call on this storage. */
void *lcx_storage_element(Storage *storage, size_t offset, bool writing);

#endif
