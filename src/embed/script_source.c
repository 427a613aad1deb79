/* Loading a script's source. */
#include "embed/sandbox.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    FILE *file;
    const char *name;
    bool started;
    char piece[4096];
} Source;

static lcl_status file_error(const char *name) {
    char message[1024];
    snprintf(message, sizeof message, "can't read %s: %s", name, strerror(errno));
    return lcl_set_error(LCL_FILE_ERROR, message);
}

/* Drops a byte-order mark, and makes a comment of a #! line. */
static const char *read_piece(lua_State *L, void *data, size_t *length) {
    Source *source = data;
    char *piece = source->piece;
    lcx_check_time(L);
    *length = fread(piece, 1, sizeof source->piece, source->file);
    if (ferror(source->file)) {
        file_error(source->name);
        lcx_raise_message(L, lcl_error());
    }
    if (source->started) return piece;
    source->started = true;
    if (*length >= 3 && memcmp(piece, "\xEF\xBB\xBF", 3) == 0) piece += 3, *length -= 3;
    if (*length >= 2 && memcmp(piece, "#!", 2) == 0) piece[0] = piece[1] = '-';
    return piece;
}

static int run_source(lua_State *L) {
    Source *source = lua_touserdata(L, 1);
    const char *chunk = lua_pushfstring(L, "@%s", source->name);
    if (lua_load(L, read_piece, source, chunk, "t") != LUA_OK) return lua_error(L);
    lua_call(L, 0, 0);
    return 0;
}

static lcl_status load(lcl_script *script, const char *name, FILE *file) {
    if (!file) return file_error(name);
    lcl_status status = lcl_script_enter(script, run_source, &(Source){file, name});
    fclose(file);
    return status;
}

lcl_status lcl_script_load(lcl_script *script, const char *name, const char *source) {
    if (!script) return earlier_failure();
    return load(script, name, fmemopen((void *)source, strlen(source), "r"));
}

lcl_status lcl_script_load_file(lcl_script *script, const char *path) {
    return script ? load(script, path, fopen(path, "rbe")) : earlier_failure();
}
