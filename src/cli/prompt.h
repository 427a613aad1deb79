/* The interactive prompt. */
#ifndef LCX_CLI_PROMPT_H
#define LCX_CLI_PROMPT_H

#include "luacl_lua.h"

/* Reads, runs and prints until the input ends. */
void run_prompt(lua_State *L);

#endif
