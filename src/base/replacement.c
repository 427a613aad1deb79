#include "base/replacement.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static lcl_status system_failure(void) { return lcx_fail(LCL_FILE_ERROR, "%s", strerror(errno)); }

/* A new file in the destination's folder, where renaming is atomic. */
static FILE *create_beside(Replacement *replacement) {
    static atomic_uint serial;
    const char *slash = strrchr(replacement->path, '/');
    int folder = slash ? (int)(slash + 1 - replacement->path) : 0;
    FILE *file;
    do {
        snprintf(replacement->temporary, sizeof replacement->temporary, "%.*s.luacl-%ld-%u.tmp",
                 folder, replacement->path, (long)getpid(), serial++);
        file = fopen(replacement->temporary, "w+bx");
    } while (!file && errno == EEXIST);
    return file;
}

lcl_status lcx_replacement_begin(Replacement *replacement, const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    replacement->temporary[0] = '\0';
    if (exists && !S_ISREG(old.st_mode)) {
        replacement->file = fopen(path, "wb");
        return replacement->file ? LCL_OK : system_failure();
    }
    if (exists ? access(path, W_OK) != 0 || !realpath(path, replacement->path) : errno != ENOENT)
        return system_failure();
    if (!exists) snprintf(replacement->path, sizeof replacement->path, "%s", path);
    replacement->file = create_beside(replacement);
    if (!replacement->file) return system_failure();
    if (exists) fchmod(fileno(replacement->file), old.st_mode & 0777);
    return LCL_OK;
}

lcl_status lcx_replacement_write(Replacement *replacement, const void *data, size_t bytes) {
    return fwrite(data, 1, bytes, replacement->file) == bytes ? LCL_OK : system_failure();
}

lcl_status lcx_replacement_end(Replacement *replacement, lcl_status status) {
    if (fclose(replacement->file) != 0 && status == LCL_OK) status = system_failure();
    if (!replacement->temporary[0]) return status;
    if (status == LCL_OK && rename(replacement->temporary, replacement->path) != 0)
        status = system_failure();
    if (status != LCL_OK) unlink(replacement->temporary);
    return status;
}
