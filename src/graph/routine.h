/* A routine: a function of scalars that a user wrote. The graph knows its types and carries its
 * text unread. Equal routines are one object, so an address stands for the text in a kernel's key.
 * Threads may share them. */
#ifndef LCX_ROUTINE_H
#define LCX_ROUTINE_H

#include "graph/dtype.h"
#include "luacl/custom.h"

/* Why a kernel failed: the low half of its fault word. The high half is a routine's serial. */
enum { FAILURE_INDEX = 1, FAILURE_TIME, FAILURE_ENDLESS, FAILURE_OWN };

/* From this cost up, one element is enough work for a work-item. */
#define HEAVY_COST 256

#define MAX_TABLE_AXES 48 /* of all a routine's tables together */

typedef struct lcl_function {
    lcl_definition definition; /* no text in it is NULL */
    uint32_t serial;
    bool has_loops;
    bool is_watched; /* its loops use WATCH */

    struct lcl_function *next;
    long references;
    size_t bytes;
    char key[];
} Routine;

/* The routine of a definition that has been checked, with a reference for the caller. */
Routine *lcx_routine_intern(const lcl_definition *definition);

/* Both ignore NULL. */
Routine *lcx_routine_retain(const Routine *routine);
void lcx_routine_release(Routine *routine);

/* Whether a kernel that calls it now could end with a fault. */
bool lcx_routine_can_fail(const Routine *routine);

/* Records the failure that a kernel left in its fault word. */
lcl_status lcx_routine_failure(int64_t word, int64_t number);

#endif
