/* A file that elements are read from as they are needed, or written to as they are made. It is
 * never mapped, since a mapping of a file that shrinks would kill the process. */
#ifndef LCX_HELD_FILE_H
#define LCX_HELD_FILE_H

#include "luacl/types.h"

#include <sys/stat.h>

typedef struct {
    int descriptor;
    int64_t start; /* of the elements */
    bool is_written;
    struct stat about; /* when it was opened */
    char path[];
} HeldFile;

/* Holds a regular file by a descriptor of its own. */
HeldFile *lcx_file_hold(int descriptor, const char *path, int64_t start, bool is_written);

/* Waits, for a few milliseconds at most, until any later change to the file is sure to show. */
void lcx_file_await_tick(const HeldFile *file);

/* NULL is ignored. */
void lcx_file_release(HeldFile *file);

/* Reads or writes bytes of the elements, on any thread. Returns 0 or an errno. */
int lcx_file_move(const HeldFile *file, int64_t offset, char *data, int64_t bytes, bool writing);

/* Call after moving bytes. It fails if that did, or if a file that is read has changed. */
lcl_status lcx_file_check(const HeldFile *file, int error);

#endif
