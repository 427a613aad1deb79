/* luacl: lazy, fused array computing on OpenCL.
 *
 * Indices and axes start at 0, negative ones count from the end, and ranges are half-open.
 * A failed call gives NULL or a status other than LCL_OK, and lcl_error() says why. A NULL array
 * or context passed in fails the call and keeps that message, so calls nest. Threads may share a
 * context and its arrays. */
#ifndef LUACL_H
#define LUACL_H

#include "luacl/algorithm.h"
#include "luacl/array.h"
#include "luacl/budget.h"
#include "luacl/context.h"
#include "luacl/custom.h"
#include "luacl/elementwise.h"
#include "luacl/files.h"
#include "luacl/group.h"
#include "luacl/numerics.h"
#include "luacl/order.h"
#include "luacl/plot.h"
#include "luacl/select.h"
#include "luacl/shape.h"
#include "luacl/stream.h"
#include "luacl/types.h"
#include "luacl/watch.h"

#endif
