/* Watching a thread's work: its progress, and the time that each part takes. */
#ifndef LUACL_WATCH_H
#define LUACL_WATCH_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One run of a kernel, or one transfer. */
typedef struct {
    const char *name; /* valid during the call */
    uint64_t kernel;  /* the same for each run of one kernel; 0 for a transfer */
    uint64_t bytes;   /* of the arrays that it was given */
    double seconds;
} lcl_measurement;

/* Either function may be NULL. They run on the watched thread, and must not call luacl. */
typedef struct {
    /* Called between the pieces of long work, and with a fraction of 1 when it ends in any way.
     * Returning false makes the work fail with LCL_INTERRUPTED. */
    bool (*progress)(void *data, const char *name, double fraction);
    /* Called after each kernel and transfer. They then run one at a time, so the whole is slower.
     */
    void (*measured)(void *data, const lcl_measurement *measurement);
    void *data;
} lcl_watcher;

/* Gives this thread a watcher, which it borrows, or none for NULL. Returns the previous one. */
const lcl_watcher *lcl_watch(const lcl_watcher *watcher);

#ifdef __cplusplus
}
#endif
#endif
