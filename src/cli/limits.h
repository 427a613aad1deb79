/* --sandbox and --timeout. */
#ifndef LCX_CLI_LIMITS_H
#define LCX_CLI_LIMITS_H

#include "luacl_lua.h"

typedef struct {
    bool sandboxed;
    double seconds; /* 0 if no time was given */
} Limits;

/* Calls `function` with `data` in a new script, reports any error, and returns the exit status. */
int run_limited(Limits limits, lua_CFunction function, void *data);

#endif
