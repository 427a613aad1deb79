/* Things that are costly to make, such as a transform's plan, which a context keeps for a while.
 * The caller holds the context's lock for as long as it uses one. */
#ifndef LCX_MEMO_H
#define LCX_MEMO_H

#include "luacl/types.h"

typedef struct {
    void (*discard)(void *value); /* it also tells one kind of thing from another */
    int64_t details[6];
} MemoKey;

/* The value that is kept under `key`, or NULL. */
void *lcx_memo_find(lcl_context *context, const MemoKey *key);

/* Keeps `value`, which holds about `bytes` of the device's memory, and drops the least recently
 * used beyond the caps. A failure discards it. */
lcl_status lcx_memo_add(lcl_context *context, const MemoKey *key, void *value, uint64_t bytes);

#endif
