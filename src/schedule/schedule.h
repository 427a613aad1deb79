/* Evaluating and writing nodes. The caller holds the context's lock. */
#ifndef LCX_SCHEDULE_H
#define LCX_SCHEDULE_H

#include "base/text.h"
#include "runtime/storage.h"

/* Gives each node a result. A failure keeps what was finished, so the call can be repeated. */
lcl_status lcx_evaluate(lcl_context *context, Node *const *nodes, int count);

/* Evaluates a node, and fails if that met a bad index. */
lcl_status lcx_evaluate_checked(lcl_context *context, Node *node);

/* Appends the kernels that lcx_evaluate would run, and leaves the graph as it is. */
lcl_status lcx_explain(lcl_context *context, Node *const *nodes, int count, Text *text);

/* Call before building on a node. It evaluates one whose graph has grown too large, or pins too
 * much memory, so that no program has to. */
lcl_status lcx_restrain(lcl_context *context, Node *node);

/* Writes `value`, or adds it, to the elements that `place`, a copy or a gather of the same size,
 * would read. Only the caller may refer to those two nodes. */
lcl_status lcx_write(lcl_context *context, Node *place, Node *value, bool adding);

/* The gate that every write passes. It evaluates `node`, and moves the operands that read any of
 * `region` to a copy, all but `spared`. */
lcl_status lcx_open_gate(lcl_context *context, Node *node, const Layout *region,
                         const Operand *spared);

#endif
