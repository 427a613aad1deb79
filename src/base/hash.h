/* xxHash, compiled in, so that programs need not link it. */
#ifndef LCX_HASH_H
#define LCX_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t lcx_hash(const void *data, size_t bytes);

#endif
