/* Telling the calling thread's watcher. */
#ifndef LCX_WATCH_H
#define LCX_WATCH_H

#include "luacl/watch.h"

/* Long work. Where it nests, the watcher hears of the outermost. */
typedef struct {
    const char *name;
    double total, done;
} Progress;

void lcx_progress_begin(Progress *progress, const char *name, double total);

/* Fails if the watcher or the budget says to stop. */
lcl_status lcx_progress_add(Progress *progress, double amount);

/* Returns `status`. */
lcl_status lcx_progress_end(Progress *progress, lcl_status status);

/* Gives 0 unless work is being measured. Otherwise it waits for the device, and gives the time. */
double lcx_measure_begin(lcl_context *context);

/* Waits again, and reports the time since a `start` that is not 0. */
void lcx_measure_end(lcl_context *context, double start, lcl_measurement measurement);

#endif
