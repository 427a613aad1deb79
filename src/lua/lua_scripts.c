/* Loading the embedded Lua modules. */
#include "lua/binding.h"
#include "lua/scripts.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

#define GLOBALS_KEY "luacl.globals"
#define LOADED_KEY "luacl.loaded"
#define MAX_FUNCTIONS 40

typedef struct {
    int count;
    struct {
        char name[24];
        lua_CFunction function;
    } at[MAX_FUNCTIONS];
} Library;

/* Lists the functions of the library that argument 1 opens, in the Library at argument 2. */
static int list_functions(lua_State *L) {
    Library *library = lua_touserdata(L, 2);
    lua_settop(L, 1);
    lua_call(L, 0, 1);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (!lua_iscfunction(L, -1) || library->count == MAX_FUNCTIONS) continue;
        snprintf(library->at[library->count].name, sizeof library->at[0].name, "%s",
                 lua_tostring(L, -2));
        library->at[library->count++].function = lua_tocfunction(L, -1);
    }
    return 0;
}

/* Opening the base or string library changes the whole state, so another state does it. */
static void push_borrowed_library(lua_State *L, lua_CFunction open) {
    Library library = {0};
    lua_State *lender = luaL_newstate();
    int status = LUA_ERRMEM;
    if (lender) {
        lua_pushcfunction(lender, list_functions);
        lua_pushcfunction(lender, open);
        lua_pushlightuserdata(lender, &library);
        status = lua_pcall(lender, 2, 0, 0);
        lua_close(lender);
    }
    if (status != LUA_OK) luaL_error(L, "not enough memory");
    lua_createtable(L, 0, library.count);
    for (int n = 0; n < library.count; n++) {
        lua_pushcfunction(L, library.at[n].function);
        lua_setfield(L, -2, library.at[n].name);
    }
}

static int require_script(lua_State *L) {
    lcx_push_script(L, luaL_checkstring(L, 1));
    return 1;
}

static int raise_at_user(lua_State *L) { lcx_raise_message(L, luaL_checkstring(L, 1)); }

static void push_globals(lua_State *L) {
    static const luaL_Reg libraries[] = {{"debug", luaopen_debug},
                                         {"math", luaopen_math},
                                         {"table", luaopen_table},
                                         {"utf8", luaopen_utf8},
                                         {0}};
    static const luaL_Reg functions[] = {
        {"require", require_script}, {"raise", raise_at_user}, {0}};
    if (lua_getfield(L, LUA_REGISTRYINDEX, GLOBALS_KEY) != LUA_TNIL) return;
    lua_pop(L, 1);
    push_borrowed_library(L, luaopen_base);
    luaL_setfuncs(L, functions, 0);
    push_borrowed_library(L, luaopen_string);
    lua_setfield(L, -2, "string");
    for (const luaL_Reg *library = libraries; library->name; library++) {
        lua_pushcfunction(L, library->func);
        lua_call(L, 0, 1);
        lua_setfield(L, -2, library->name);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, GLOBALS_KEY);
}

static void push_loader(lua_State *L, const char *name) {
    if (strcmp(name, "luacl") == 0) {
        lua_pushcfunction(L, luaopen_luacl);
        return;
    }
    const Script *script = lcx_scripts;
    while (script->name && strcmp(script->name, name) != 0) script++;
    if (!script->name) luaL_error(L, "luacl has no module '%s'", name);
    const char *chunk = lua_pushfstring(L, SCRIPT_CHUNK "%s", name);
    if (luaL_loadbufferx(L, script->text, strlen(script->text), chunk, "t") != LUA_OK) lua_error(L);
    lua_remove(L, -2);
    push_globals(L);
    lua_setupvalue(L, -2, 1);
}

void lcx_push_script(lua_State *L, const char *name) {
    luaL_checkstack(L, 8, NULL);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LOADED_KEY);
    if (lua_getfield(L, -1, name) == LUA_TNIL) {
        lua_pop(L, 1);
        push_loader(L, name);
        lua_call(L, 0, 1);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, name);
    }
    lua_remove(L, -2);
}

void lcx_provide_script(lua_State *L, const char *name) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LOADED_KEY);
    lua_insert(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

int lcx_call_script(lua_State *L, const char *name, const char *function) {
    lcx_push_script(L, name);
    lua_getfield(L, -1, function);
    lua_insert(L, 1);
    lua_pop(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}
