/* The luacl module for Lua 5.4. */
#ifndef LUACL_LUA_H
#define LUACL_LUA_H

#include "luacl.h"

#ifdef __cplusplus
extern "C" {
#endif

#include <lua.h>

/* Pushes the module's table. Pass it to luaL_requiref, or let `require` find it in luacl.so. */
int luaopen_luacl(lua_State *L);

#ifdef __cplusplus
}
#endif
#endif
