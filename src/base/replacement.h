/* Writing a file whole or not at all: under a temporary name, then renamed. */
#ifndef LCX_REPLACEMENT_H
#define LCX_REPLACEMENT_H

#include "base/error.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    char path[PATH_MAX];
    char temporary[PATH_MAX + 64]; /* empty while unnamed, and for a pipe or device */
    bool is_unnamed;
} Replacement;

/* Messages give the cause, and leave the path for the caller to add. An existing file keeps its
 * permissions, and a symbolic link is followed. */
lcl_status lcx_replacement_begin(Replacement *replacement, const char *path);

/* Whether the file can be sought in and read back, as a pipe or device can't. */
static inline bool replacement_is_regular(const Replacement *replacement) {
    return replacement->is_unnamed || replacement->temporary[0];
}

lcl_status lcx_replacement_write(Replacement *replacement, const void *data, size_t bytes);

/* Puts the file in place if `status` is LCL_OK, and otherwise removes it. Returns the outcome. */
lcl_status lcx_replacement_end(Replacement *replacement, lcl_status status);

#endif
