/* Streams. */
#include "lua/binding.h"

#define STREAM_TYPE "luacl.stream"

static lcl_stream **check_box(lua_State *L) { return luaL_checkudata(L, 1, STREAM_TYPE); }

static lcl_stream *check_stream(lua_State *L) {
    lcl_stream *stream = *check_box(L);
    if (!stream) lcx_raise_message(L, "the stream has been collected");
    return stream;
}

/* The function can't yield, since the stream would then stay in use. */
static int run(lua_State *L) {
    lcl_stream *stream = check_stream(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lcl_stream *previous = lcl_stream_use(stream);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    lcl_stream_use(previous);
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

static int is_done(lua_State *L) {
    lcl_event event;
    if (lcl_stream_mark(check_stream(L), &event) != LCL_OK) lcx_raise_message(L, lcl_error());
    lua_pushboolean(L, lcl_event_done(event));
    return 1;
}

static int wait_for(lua_State *L) {
    if (lcl_stream_wait(check_stream(L)) != LCL_OK) lcx_raise_message(L, lcl_error());
    return 0;
}

static int collect_stream(lua_State *L) {
    lcl_stream **box = check_box(L);
    lcl_stream_release(*box);
    *box = NULL;
    return 0;
}

/* It is filled each time, since a memory error may have cut that short. */
static void push_metatable(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"run", run}, {"done", is_done}, {"wait", wait_for}, {NULL, NULL}};
    luaL_newmetatable(L, STREAM_TYPE);
    lua_pushcfunction(L, collect_stream);
    lua_setfield(L, -2, "__gc");
    lua_pushliteral(L, STREAM_TYPE);
    lua_setfield(L, -2, "__metatable");
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
}

static int make_stream(const Call *call) {
    lcl_context *context = lcx_current_context(call);
    lcl_stream **box = lua_newuserdatauv(call->L, sizeof(lcl_stream *), 0);
    *box = NULL;
    push_metatable(call->L);
    lua_setmetatable(call->L, -2);
    return (*box = lcl_stream_create(context)) ? 1 : FAILED;
}

const Binding lcx_stream_functions[] = {{"stream", make_stream, 0, 0}, {0}};
