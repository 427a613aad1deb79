/* A context's built kernels, by step. */
#ifndef LCX_KERNEL_CACHE_H
#define LCX_KERNEL_CACHE_H

#include "codegen/step.h"
#include "driver/driver.h"

#define MAX_KERNELS 1024

typedef struct {
    struct CachedKernel *buckets[MAX_KERNELS];
    int count;
    uint64_t uses;
    bool disk_pruned;
} KernelCache;

/* The step's kernel: from memory, else from disk, else from the compiler. The least recently used
 * makes way for it. */
Kernel *lcx_kernel_for(lcl_context *context, const Step *step);

void lcx_kernel_cache_clear(lcl_context *context);

#endif
