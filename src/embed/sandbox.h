/* The parts of scripts and their sandbox. The time limit is that of the thread's budget. */
#ifndef LCX_SANDBOX_H
#define LCX_SANDBOX_H

#include "lua/binding.h"

/* script.c */

/* The options of the script that `L` belongs to, with the defaults filled in. */
const lcl_script_options *lcx_script_options(lua_State *L);

/* The status for a call that was given NULL: the earlier failure's, whose message stays. */
static inline lcl_status earlier_failure(void) { return lcl_sync(NULL); }

/* sandbox.c */

/* Opens the libraries in a new state, with only the names that are safe. */
void lcx_open_sandbox(lua_State *L);

/* guards.c */

/* Makes `L`, and the coroutines that it creates, check the time as they run. */
void lcx_watch_time(lua_State *L);

/* Raises if the time has passed. */
void lcx_check_time(lua_State *L);

/* Replaces the standard functions that could outlast the time limit or load bytecode. */
void lcx_guard_libraries(lua_State *L);

/* finalisers.c */

/* setmetatable, for tables whose finalisers wait for lcx_run_finalisers. Its upvalue is Lua's. */
int lcx_set_metatable(lua_State *L);

/* Runs the finalisers of the tables that have been collected or, if `closing`, of all. */
void lcx_run_finalisers(lua_State *L, bool closing);

/* patterns.c: find, match, gmatch and gsub. */
extern const luaL_Reg lcx_pattern_functions[];

/* Runs the C function that is the running one's first upvalue, on the same stack, so that its
 * messages have the right name and line. */
static inline int call_original(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

#endif
