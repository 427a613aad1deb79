/* Calls of users' routines, in a plan. */
#ifndef LCX_CALLS_H
#define LCX_CALLS_H

#include "schedule/plan.h"

/* The value of a NODE_CALL, whose tables are in memory. */
Value lcx_lower_call(Plan *plan, Node *node, const Index *index);

/* Calls a loop's routine for the section's row and column, plus the two int64 scalars in `corner`.
 */
void lcx_lower_turn(Plan *plan, const Routine *routine, Operand *operands, Operand *corner);

/* Calls a fold's operator on a value for each parameter, where `guard` holds. Its failure is the
 * value. */
Value lcx_emit_merge(Plan *plan, const Routine *routine, const Value *values, Value guard);

/* Result `number` of a call or merge of `routine`. */
Value lcx_emit_result(Plan *plan, const Routine *routine, Value call, int number);

/* The argument for ROLE_TICKS: the time that the budget has left, and a little more, so that it is
 * out when the kernel stops. */
uint32_t lcx_ticks_left(const lcl_context *context);

/* Makes the kernel fail where a fold's status holds a failure of its operator. */
void lcx_emit_report(Plan *plan, const Routine *routine, Value status);

/* The cost of an operator. A merge can't watch the clock, so under a time limit this is the worst.
 */
int lcx_merge_cost(const Routine *routine);

#endif
