/* The host driver: kernels are C functions, and memory is the process's own. Each call has done its
 * work when it returns, so there is no queue to keep. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "base/error.h"
#include "base/workers.h"
#include "driver/host_compiler.h"
#include "driver/host_device.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CACHE_LINE 64
#define HUGE_PAGE ((size_t)2 << 20)

struct Queue {
    bool fast_math;
};

struct Kernel {
    void *library;
    Entry *entry;
    Binary binary; /* until it is saved */
};

static Queue *open_queue(const Device *device, bool fast_math) {
    (void)device;
    Queue *queue = lcx_allocate(sizeof *queue);
    if (!queue) return NULL;
    queue->fast_math = fast_math;
    lcx_workers_retain();
    return queue;
}

static void close_queue(Queue *queue) {
    lcx_workers_release();
    free(queue);
}

static lcl_status finish(Queue *queue) {
    (void)queue;
    return LCL_OK;
}

/* Huge pages make the first touch several times quicker, and spare a scatter its TLB misses. */
static Memory *allocate(Queue *queue, size_t bytes) {
    (void)queue;
    void *memory;
    if (posix_memalign(&memory, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0) {
        lcx_fail(LCL_OUT_OF_MEMORY, "out of memory: the host could not allocate %zu bytes", bytes);
        return NULL;
    }
    if (bytes >= HUGE_PAGE) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void release(Memory *memory) { free(memory); }

static lcl_status write_memory(Queue *queue, Memory *memory, size_t offset, const void *data,
                               size_t bytes) {
    lcx_parallel_copy((char *)memory + offset, data, bytes);
    return finish(queue);
}

static lcl_status read_memory(Queue *queue, Memory *memory, size_t offset, void *data,
                              size_t bytes) {
    lcx_parallel_copy(data, (char *)memory + offset, bytes);
    return finish(queue);
}

static lcl_status clear(Queue *queue, Memory *memory, size_t bytes) {
    memset(memory, 0, bytes);
    return finish(queue);
}

/* Kernels ask for this, since thread-local storage of their own gets slower with each one loaded.
 */
static _Thread_local size_t running_group;

static size_t group_id(void) { return running_group; }

static void discard(Kernel *kernel) {
    if (kernel->library) dlclose(kernel->library);
    free(kernel->binary.data);
    free(kernel);
}

static Kernel *restore(Queue *queue, Binary binary, unsigned registers) {
    (void)queue, (void)registers;
    Kernel *kernel = lcx_allocate_zeroed(sizeof *kernel);
    if (!kernel || !(kernel->library = lcx_load_library(binary))) {
        free(kernel);
        return NULL;
    }
    /* Atomic for ThreadSanitizer, which doesn't see that the loader has reused an address. */
    __atomic_store_n((size_t(**)(void))dlsym(kernel->library, "luacl_group_id"), group_id,
                     __ATOMIC_RELAXED);
    *(void **)&kernel->entry = dlsym(kernel->library, ENTRY_NAME);
    return kernel;
}

static Kernel *build(Queue *queue, const char *source, unsigned registers) {
    Binary binary = lcx_compile_library(source, queue->fast_math);
    Kernel *kernel = binary.data ? restore(queue, binary, registers) : NULL;
    if (kernel) kernel->binary = binary;
    else free(binary.data);
    return kernel;
}

static Binary save(Kernel *kernel) {
    Binary binary = kernel->binary;
    kernel->binary = (Binary){0};
    return binary;
}

typedef struct {
    Entry *entry;
    const Argument *arguments;
} Launch;

static void run_group(void *data, size_t group) {
    const Launch *launch = data;
    running_group = group;
    launch->entry(launch->arguments);
}

/* A group is one work-item. Small work is one group, which runs on the calling thread. */
static lcl_status launch(Queue *queue, Kernel *kernel, const Argument *arguments, int count,
                         size_t groups, size_t group_size) {
    (void)count, (void)group_size;
    lcx_parallel_for(groups, run_group, &(Launch){kernel->entry, arguments});
    return finish(queue);
}

const Driver lcx_host_driver = {
    .platforms = lcx_host_platforms,
    .devices = lcx_host_devices,
    .open = open_queue,
    .close = close_queue,
    .finish = finish,
    .allocate = allocate,
    .release = release,
    .write = write_memory,
    .read = read_memory,
    .clear = clear,
    .build = build,
    .restore = restore,
    .save = save,
    .discard = discard,
    .launch = launch,
};
