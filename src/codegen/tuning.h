/* What suits a class of device. */
#ifndef LCX_TUNING_H
#define LCX_TUNING_H

#include <stdbool.h>
#include <stdint.h>

#define CPU_LANES 16

typedef struct {
    bool gpu_shape;
    bool ptx;   /* warps of 32, and work-groups that may wait for earlier ones */
    bool redux; /* PTX folds a warp's words in one instruction */
    bool atomics64;
    bool fast_math;
    bool simulated;
    bool shares_memory;  /* with the host, so that nothing is gained by pinning */
    int local_bytes;     /* that a work-group may use */
    int sort_group;      /* work-items in a group that sorts */
    int group;           /* work-items in a group */
    int scan_group;      /* the same for scans, whose work-items each fold all the warps' totals */
    int groups;          /* enough to keep the whole device busy */
    int64_t grain;       /* the fewest elements that are worth a group of their own */
    int64_t launch_cost; /* in the operation table's units */
} Tuning;

#endif
