/* Spending the calling thread's budget. Without one, nothing here fails for a limit. */
#ifndef LCX_BUDGET_H
#define LCX_BUDGET_H

#include "luacl/budget.h"

/* lcx_allocate for a record that stands for `held` more bytes elsewhere. The budget pays for both
 * until any thread gives the record to lcx_free_charged, which ignores NULL. */
void *lcx_allocate_charged(size_t bytes, uint64_t held);
void lcx_free_charged(void *record);

/* Fails unless there is room for `bytes` that will be given back before the call returns. */
lcl_status lcx_budget_fits(uint64_t bytes);

/* The seconds until the time is out, or INFINITY. */
double lcx_budget_seconds_left(void);

/* Counts a build, unless it is one too many. */
lcl_status lcx_budget_count_build(void);

/* A number that no other budget has had, or 0 for none. */
uint64_t lcx_budget_identity(void);

#endif
