#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "base/large.h"

#include "base/error.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define CACHE_LINE 64
#define HUGE_PAGE ((size_t)2 << 20)

/* Huge pages make the first touch several times quicker, and spare a scatter its TLB misses. */
void *lcx_allocate_large(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0) {
        lcx_fail(LCL_OUT_OF_MEMORY, "out of memory: the host could not allocate %zu bytes", bytes);
        return NULL;
    }
    if (bytes >= HUGE_PAGE) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

uint64_t lcx_host_memory(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
