/* Reading a whole file into memory, and telling what it may hold. */
#ifndef LCX_CONTENTS_H
#define LCX_CONTENTS_H

#include "base/error.h"

#include <stdio.h>
#include <string.h>

/* A NUL follows the bytes. The caller frees `data`, also after a failure. */
typedef struct {
    char *data;
    size_t length;
} Contents;

/* Reads to the end. A message gives the cause, and leaves the path for the caller to add. */
lcl_status lcx_read_stream(FILE *file, Contents *contents);

/* The same from a path, where an empty file is an error. */
lcl_status lcx_read_file(const char *path, Contents *contents);

/* Gives the text in UTF-8. With LCL_FILE_ERROR it gives as much as was valid. */
lcl_status lcx_decode(const char *text, size_t length, const char *encoding, Contents *decoded);

/* Deflate, which PNG and zip use, gives at most this many bytes for each that it reads. */
#define DEFLATE_RATIO 1032

/* The end of the file's name from its last dot, or "". */
static inline const char *extension_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

#endif
