#include "runtime/watch.h"

#include "base/error.h"
#include "luacl/budget.h"
#include "runtime/context.h"

static _Thread_local const lcl_watcher *current;
static _Thread_local const Progress *outermost;

const lcl_watcher *lcl_watch(const lcl_watcher *watcher) {
    const lcl_watcher *previous = current;
    current = watcher;
    return previous;
}

static bool report(double fraction) {
    return !current || !current->progress ||
           current->progress(current->data, outermost->name, fraction);
}

void lcx_progress_begin(Progress *progress, const char *name, double total) {
    *progress = (Progress){name, total, 0};
    if (!outermost) outermost = progress;
}

lcl_status lcx_progress_add(Progress *progress, double amount) {
    progress->done += amount;
    if (outermost->done < outermost->total && !report(outermost->done / outermost->total))
        return lcx_fail(LCL_INTERRUPTED, "interrupted");
    return lcl_budget_check();
}

lcl_status lcx_progress_end(Progress *progress, lcl_status status) {
    if (outermost != progress) return status;
    report(1);
    outermost = NULL;
    return status;
}

double lcx_measure_begin(lcl_context *context) {
    if (!current || !current->measured) return 0;
    lcx_lanes_finish(context);
    return lcl_clock();
}

void lcx_measure_end(lcl_context *context, double start, lcl_measurement measurement) {
    if (start == 0) return;
    lcx_lanes_finish(context);
    measurement.seconds = lcl_clock() - start;
    current->measured(current->data, &measurement);
}
