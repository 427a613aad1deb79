/* Host memory for elements. */
#ifndef LCX_LARGE_H
#define LCX_LARGE_H

#include <stddef.h>
#include <stdint.h>

/* lcx_allocate, aligned to a cache line at least. */
void *lcx_allocate_large(size_t bytes);

/* The bytes of memory that the machine has. */
uint64_t lcx_host_memory(void);

static inline double in_mib(uint64_t bytes) { return (double)bytes / (1 << 20); }

#endif
