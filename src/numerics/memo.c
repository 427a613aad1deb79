#include "numerics/memo.h"

#include "base/error.h"
#include "runtime/context.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MEMOS 128
#define MEMORY_SHARE 16 /* memos hold one part in this many of the limit */

/* A context's list starts with the most recently used. */
typedef struct Memo {
    struct Memo *next;
    MemoKey key;
    void *value;
    uint64_t bytes;
} Memo;

static void drop(Memo **link) {
    Memo *memo = *link;
    *link = memo->next;
    memo->key.discard(memo->value);
    free(memo);
}

static void drop_all(void *list) {
    while (*(Memo **)list) drop(list);
}

static Memo **list_of(lcl_context *context) {
    static const char key;
    return lcx_attachment(context, &key, sizeof(Memo *), drop_all);
}

void *lcx_memo_find(lcl_context *context, const MemoKey *key) {
    Memo **list = list_of(context), **link = list;
    if (!list) return NULL;
    while (*link && memcmp(&(*link)->key, key, sizeof *key) != 0) link = &(*link)->next;
    Memo *memo = *link;
    if (!memo) return NULL;
    *link = memo->next;
    memo->next = *list;
    *list = memo;
    return memo->value;
}

/* The newest stays, whatever its size. */
static void trim(Memo *newest, uint64_t most) {
    uint64_t bytes = newest->bytes;
    int count = 1;
    for (Memo **link = &newest->next; *link;) {
        if (count == MAX_MEMOS || ((*link)->bytes > 0 && bytes + (*link)->bytes > most)) {
            drop(link);
            continue;
        }
        bytes += (*link)->bytes;
        count++;
        link = &(*link)->next;
    }
}

lcl_status lcx_memo_add(lcl_context *context, const MemoKey *key, void *value, uint64_t bytes) {
    Memo **list = list_of(context), *memo = list ? lcx_allocate(sizeof *memo) : NULL;
    if (!memo) {
        key->discard(value);
        return lcx_failure();
    }
    *memo = (Memo){*list, *key, value, bytes};
    trim(*list = memo, context->totals.memory_limit / MEMORY_SHARE);
    return LCL_OK;
}
