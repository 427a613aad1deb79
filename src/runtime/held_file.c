#include "runtime/held_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CLOCK_TICK_NANOSECONDS 11000000 /* of the coarse clock that stamps files */

/* A write within the same tick as the last would leave the stamp as it is. */
void lcx_file_await_tick(const HeldFile *file) {
    const struct stat *about = &file->about;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double age = 1e9 * difftime(now.tv_sec, about->st_mtim.tv_sec) +
                 (double)(now.tv_nsec - about->st_mtim.tv_nsec);
    if (age >= 0 && age < CLOCK_TICK_NANOSECONDS)
        nanosleep(&(struct timespec){0, CLOCK_TICK_NANOSECONDS - (long)age}, NULL);
}

HeldFile *lcx_file_hold(int descriptor, const char *path, int64_t start, bool is_written) {
    size_t bytes = strlen(path) + 1;
    HeldFile *file = lcx_allocate(sizeof *file + bytes);
    if (!file) return NULL;
    *file = (HeldFile){fcntl(descriptor, F_DUPFD_CLOEXEC, 0), start, is_written};
    memcpy(file->path, path, bytes);
    if (file->descriptor >= 0 && fstat(descriptor, &file->about) == 0) return file;
    /* Descriptors run out as memory does, and releasing arrays brings them back. */
    lcx_fail(errno == EMFILE ? LCL_OUT_OF_MEMORY : LCL_FILE_ERROR, "%s", strerror(errno));
    lcx_file_release(file);
    return NULL;
}

void lcx_file_release(HeldFile *file) {
    if (file && file->descriptor >= 0) close(file->descriptor);
    free(file);
}

int lcx_file_move(const HeldFile *file, int64_t offset, char *data, int64_t bytes, bool writing) {
    for (int64_t done = 0; done < bytes;) {
        off_t at = file->start + offset + done;
        size_t rest = (size_t)(bytes - done);
        ssize_t moved = writing ? pwrite(file->descriptor, data + done, rest, at)
                                : pread(file->descriptor, data + done, rest, at);
        if (moved == 0) return EIO;
        if (moved > 0) done += moved;
        else if (errno != EINTR) return errno;
    }
    return 0;
}

static bool has_changed(const HeldFile *file) {
    struct stat now;
    return fstat(file->descriptor, &now) != 0 || now.st_size != file->about.st_size ||
           now.st_mtim.tv_sec != file->about.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != file->about.st_mtim.tv_nsec;
}

lcl_status lcx_file_check(const HeldFile *file, int error) {
    if (file->is_written) return error ? lcx_fail(LCL_FILE_ERROR, "%s", strerror(error)) : LCL_OK;
    if (has_changed(file))
        return lcx_fail(LCL_FILE_ERROR, "%s has changed since it was loaded", file->path);
    return error ? lcx_fail(LCL_FILE_ERROR, "%s: %s", file->path, strerror(error)) : LCL_OK;
}
