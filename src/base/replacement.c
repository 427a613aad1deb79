#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE */
#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static lcl_status system_failure(void) { return lcx_fail(LCL_FILE_ERROR, "%s", strerror(errno)); }

static int folder_length(const Replacement *replacement) {
    const char *slash = strrchr(replacement->path, '/');
    return slash ? (int)(slash + 1 - replacement->path) : 0;
}

/* In the destination's folder, where renaming is atomic. */
static const char *next_temporary(Replacement *replacement) {
    static atomic_uint serial;
    snprintf(replacement->temporary, sizeof replacement->temporary, "%.*s.luacl-%ld-%u.tmp",
             folder_length(replacement), replacement->path, (long)getpid(), serial++);
    return replacement->temporary;
}

/* A file with no name yet leaves nothing behind if the process is killed. It takes a file system
 * that has them, and /proc to name it by. */
static FILE *create_unnamed(const Replacement *replacement) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(replacement), replacement->path);
    if (access("/proc/self/fd", F_OK) != 0) return NULL;
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (!file && descriptor >= 0) close(descriptor);
    return file;
}

static lcl_status give_name(Replacement *replacement) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(replacement->file));
    if (fflush(replacement->file) != 0) return system_failure();
    while (linkat(AT_FDCWD, link, AT_FDCWD, next_temporary(replacement), AT_SYMLINK_FOLLOW) != 0) {
        replacement->temporary[0] = '\0';
        if (errno != EEXIST) return system_failure();
    }
    return LCL_OK;
}

static FILE *create_beside(Replacement *replacement) {
    FILE *file = create_unnamed(replacement);
    if ((replacement->is_unnamed = file != NULL)) return file;
    do file = fopen(next_temporary(replacement), "w+bxe");
    while (!file && errno == EEXIST);
    return file;
}

lcl_status lcx_replacement_begin(Replacement *replacement, const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    replacement->temporary[0] = '\0';
    replacement->is_unnamed = false;
    if (exists && !S_ISREG(old.st_mode)) {
        replacement->file = fopen(path, "wbe");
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
    if (status == LCL_OK && replacement->is_unnamed) status = give_name(replacement);
    if (fclose(replacement->file) != 0 && status == LCL_OK) status = system_failure();
    if (!replacement->temporary[0]) return status;
    if (status == LCL_OK && rename(replacement->temporary, replacement->path) != 0)
        status = system_failure();
    if (status != LCL_OK) unlink(replacement->temporary);
    return status;
}
