/* Scripts' finalisers. Lua would run them with hooks off, and in the middle of a binding, whose
 * arrays they could free. So Lua isn't told of them: a companion table dies with the script's, and
 * puts it in a queue that is run at safe moments. */
#include "embed/sandbox.h"

#define COMPANION_TYPE "luacl.companion"
#define COMPANIONS "luacl.companions" /* by the script's table, weakly */
#define QUEUE "luacl.finalisers"      /* the script's tables, as a list */

static void enqueue(lua_State *L, int object) {
    object = lua_absindex(L, object);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, QUEUE);
    lua_pushvalue(L, object);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

/* The table is registered last, or a memory error could leave it half made. */
static void push_companions(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, COMPANIONS) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, COMPANIONS);
}

static int collect_companion(lua_State *L) {
    push_companions(L);
    lua_rawgeti(L, 1, 1);
    enqueue(L, -1);
    lua_pushnil(L);
    lua_rawset(L, -3);
    return 0;
}

static void add_companion(lua_State *L, int object) {
    push_companions(L);
    lua_pushvalue(L, object);
    if (lua_rawget(L, -2) != LUA_TNIL) return;
    lua_pushvalue(L, object);
    lua_createtable(L, 1, 0);
    lua_pushvalue(L, object);
    lua_rawseti(L, -2, 1);
    luaL_newmetatable(L, COMPANION_TYPE);
    lua_pushcfunction(L, collect_companion);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawset(L, -4);
}

/* Where lcx_set_metatable keeps its work on the stack. */
enum { OBJECT = 1, METATABLE, CALL, GC_KEY, FINALISER };

static void set_finaliser(lua_State *L, bool present) {
    lua_pushvalue(L, GC_KEY);
    if (present) lua_pushvalue(L, FINALISER);
    else lua_pushnil(L);
    lua_rawset(L, METATABLE);
}

int lcx_set_metatable(lua_State *L) {
    lcx_run_finalisers(L, false);
    if (!lua_istable(L, OBJECT) || !lua_istable(L, METATABLE) ||
        luaL_getmetafield(L, OBJECT, "__metatable") != LUA_TNIL)
        return call_original(L);
    lua_settop(L, METATABLE);
    lua_pushliteral(L, "__call");
    /* Lua follows a chain of other values in quadratic time, with no hook. */
    luaL_argcheck(L, lua_rawget(L, METATABLE) == LUA_TNIL || lua_isfunction(L, CALL), METATABLE,
                  "in the sandbox, __call must be a function");
    lua_pushliteral(L, "__gc");
    lua_pushvalue(L, GC_KEY);
    if (lua_rawget(L, METATABLE) == LUA_TNIL) return call_original(L);
    add_companion(L, OBJECT);
    /* Lua looks for __gc only now. */
    set_finaliser(L, false);
    lua_pushvalue(L, METATABLE);
    lua_setmetatable(L, OBJECT);
    set_finaliser(L, true);
    lua_settop(L, OBJECT);
    return 1;
}

static int finalise(lua_State *L) { return luaL_callmeta(L, 1, "__gc"); }

/* As in Lua, a finaliser's error goes no further. */
static void run_queue(lua_State *L, int queue) {
    for (lua_Integer n = 1; lcl_budget_check() == LCL_OK; n++) {
        lua_pushcfunction(L, finalise);
        if (lua_rawgeti(L, queue, n) == LUA_TNIL) return;
        lua_pcall(L, 1, 0, 0);
        lua_settop(L, queue);
    }
}

void lcx_run_finalisers(lua_State *L, bool closing) {
    int top = lua_gettop(L);
    if (closing) {
        lua_gc(L, LUA_GCSTOP); /* or a table could join the queue twice */
        push_companions(L);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) enqueue(L, -2);
    }
    if (lua_getfield(L, LUA_REGISTRYINDEX, QUEUE) == LUA_TTABLE) {
        lua_pushnil(L);
        lua_setfield(L, LUA_REGISTRYINDEX, QUEUE);
        run_queue(L, lua_gettop(L));
    }
    lua_settop(L, top);
}
