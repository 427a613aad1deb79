/* A context: one device, with its memory and kernels. */
#ifndef LCX_CONTEXT_H
#define LCX_CONTEXT_H

#include "codegen/tuning.h"
#include "driver/driver.h"
#include "runtime/kernel_cache.h"
#include "runtime/pool.h"

#include <pthread.h>
#include <stdatomic.h>

struct lcl_context {
    atomic_long references;
    Device device;
    Tuning tuning;
    lcl_dtype default_float;

    /* Recursive. It guards the rest, and the graph of the context's arrays. */
    pthread_mutex_t lock;
    Queue *queue;
    Pool pool;
    KernelCache kernels;
    lcl_statistics totals;
    void *workspace; /* the scheduler's; freed with the context */
};

static inline void context_lock(lcl_context *context) { pthread_mutex_lock(&context->lock); }

static inline void context_unlock(lcl_context *context) { pthread_mutex_unlock(&context->lock); }

static inline const Driver *context_driver(const lcl_context *context) {
    return context->device.driver;
}

/* The widest float that the device computes in. */
static inline lcl_dtype context_widest_float(const lcl_context *context) {
    return context->device.info.fp64 ? LCL_FLOAT64 : LCL_FLOAT32;
}

/* Finds the device that `wanted` names, or the best if that is NULL. */
lcl_status lcx_choose_device(const char *wanted, Device *device);

/* The tuning row for a device, under LUACL_KERNELS. */
lcl_status lcx_choose_tuning(const Device *device, Tuning *tuning);

/* An environment variable; NULL if it is unset or empty. */
const char *lcx_environment(const char *name);

#endif
