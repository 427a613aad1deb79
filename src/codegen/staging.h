/* Vector maths for routines on a CPU, where a library function takes ten times as long lane by
 * lane. A routine without loops runs once for each call of such a function, as far as that call,
 * and leaves the operands; the function is then computed for all the lanes at once. The compiler
 * drops whatever a stage doesn't need. */
#ifndef LCX_STAGING_H
#define LCX_STAGING_H

#include "base/text.h"
#include "codegen/step.h"

#define MAX_STAGES 16 /* as in routines.cl */

typedef struct {
    const char *callee, *open; /* in the body */
    lcl_operation operation;
    lcl_dtype dtype;
} Stage;

/* In an order in which none needs a later one. */
typedef struct {
    int count;
    Stage at[MAX_STAGES];
} Stages;

Stages lcx_find_stages(const Routine *routine);

/* Appends the body, with a STAGED macro for each of those calls. */
void lcx_write_staged_body(Text *text, const char *body, const Stages *stages);

#endif
