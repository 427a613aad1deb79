/* Kernel binaries on disk. Nothing here fails: a cache that is missing, damaged or unwritable is
 * just empty. */
#ifndef LCX_DISK_CACHE_H
#define LCX_DISK_CACHE_H

#include "driver/driver.h"

/* The caller frees the data, which is NULL if there is no sound entry for exactly this key. */
Binary lcx_disk_cache_find(const char *key);

void lcx_disk_cache_add(const char *key, Binary binary);

/* Removes the least recently used entries until the rest are within the cap. */
void lcx_disk_cache_prune(void);

#endif
