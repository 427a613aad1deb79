#include "base/budget.h"

#include "base/error.h"
#include "base/large.h"
#include "luacl/context.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

struct lcl_budget {
    lcl_limits limits;
    uint64_t identity, builds;
    double deadline;
    atomic_bool stopped;
    /* The bytes charged, and one more until the owner releases it. At 0 it is freed. */
    _Atomic uint64_t claims;
};

/* What precedes a charged record. */
typedef struct {
    _Alignas(max_align_t) lcl_budget *budget;
    uint64_t bytes;
} Charge;

static _Thread_local lcl_budget *current;

lcl_budget *lcl_budget_create(lcl_limits limits) {
    static _Atomic uint64_t made;
    if (!(limits.seconds > 0)) return lcx_refuse("a time limit must be above 0");
    lcl_budget *budget = lcx_allocate(sizeof *budget);
    if (!budget) return NULL;
    *budget = (lcl_budget){.limits = limits, .identity = ++made, .claims = 1};
    lcl_budget_renew(budget);
    return budget;
}

static void drop_claims(lcl_budget *budget, uint64_t claims) {
    if (budget && atomic_fetch_sub(&budget->claims, claims) == claims) free(budget);
}

void lcl_budget_release(lcl_budget *budget) { drop_claims(budget, 1); }

lcl_budget *lcl_budget_use(lcl_budget *budget) {
    lcl_budget *previous = current;
    current = budget;
    return previous;
}

void lcl_budget_renew(lcl_budget *budget) {
    budget->deadline = lcl_clock() + budget->limits.seconds;
    budget->builds = 0;
    budget->stopped = false;
}

void lcl_budget_stop(lcl_budget *budget) { budget->stopped = true; }

lcl_status lcl_budget_check(void) {
    const lcl_budget *budget = current;
    if (!budget) return LCL_OK;
    if (budget->stopped) return lcx_fail(LCL_INTERRUPTED, "interrupted");
    if (lcl_clock() < budget->deadline) return LCL_OK;
    return lcx_fail(LCL_INTERRUPTED, "timeout: the time limit of %g s has passed",
                    budget->limits.seconds);
}

double lcx_budget_seconds_left(void) {
    return current ? current->deadline - lcl_clock() : INFINITY;
}

uint64_t lcl_budget_bytes_left(void) {
    return current ? current->limits.bytes - (current->claims - 1) : LCL_UNLIMITED;
}

lcl_status lcx_budget_fits(uint64_t bytes) {
    uint64_t left = lcl_budget_bytes_left();
    if (bytes <= left) return LCL_OK;
    uint64_t limit = current->limits.bytes;
    return lcx_fail(LCL_OUT_OF_MEMORY,
                    "out of memory: %.1f MiB are needed, and %.1f of the array memory limit of "
                    "%.1f MiB are in use",
                    in_mib(bytes), in_mib(limit - left), in_mib(limit));
}

void *lcx_allocate_charged(size_t bytes, uint64_t held) {
    Charge charge = {current, sizeof(Charge) + bytes + held};
    if (charge.budget && lcx_budget_fits(charge.bytes) != LCL_OK) return NULL;
    Charge *block = lcx_allocate(sizeof(Charge) + bytes);
    if (!block) return NULL;
    if (charge.budget) charge.budget->claims += charge.bytes;
    *block = charge;
    return block + 1;
}

void lcx_free_charged(void *record) {
    if (!record) return;
    Charge *block = (Charge *)record - 1;
    drop_claims(block->budget, block->bytes);
    free(block);
}

lcl_status lcx_budget_count_build(void) {
    if (!current || current->builds++ < current->limits.builds) return LCL_OK;
    return lcx_fail(LCL_INTERRUPTED, "the limit of %" PRIu64 " kernel builds has been reached",
                    current->limits.builds);
}

uint64_t lcx_budget_identity(void) { return current ? current->identity : 0; }
