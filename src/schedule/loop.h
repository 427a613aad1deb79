/* Running a user's loop, which reads and writes whole arrays where they lie. */
#ifndef LCX_LOOP_H
#define LCX_LOOP_H

#include "schedule/schedule.h"

/* Calls `routine` for each of rows x columns, and fails if it does. The operands are as a
 * NODE_CALL's, but are not among their nodes' readers, and none is an element of an array. Tables
 * that are written pass the gate. The caller holds the context's lock. */
lcl_status lcx_step_loop(lcl_context *context, const Routine *routine, Operand *operands,
                         int64_t rows, int64_t columns);

#endif
