/* NumPy's .npy files: a signature, a version, the header's length, the header, and the elements. */
#include "array/handle.h"
#include "base/replacement.h"
#include "io/npy_header.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SIGNATURE "\x93NUMPY"
#define MAX_HEADER_BYTES 65535
#define PIECE_BYTES (INT64_C(4) << 20) /* moved at a time */

static lcl_status read_exactly(FILE *file, void *data, size_t bytes) {
    if (fread(data, 1, bytes, file) == bytes) return LCL_OK;
    return lcx_fail(LCL_FILE_ERROR, "%s", ferror(file) ? strerror(errno) : "the file is truncated");
}

static lcl_status read_header_length(FILE *file, uint32_t *length) {
    unsigned char start[8] = {0};
    size_t got = fread(start, 1, sizeof start, file);
    if (ferror(file)) return lcx_fail(LCL_FILE_ERROR, "%s", strerror(errno));
    if (got == 0) return lcx_fail(LCL_FILE_ERROR, "the file is empty");
    if (memcmp(start, "PK", 2) == 0)
        return lcx_fail(LCL_FILE_ERROR,
                        "not a .npy file, but a zip archive such as .npz; unzip it first");
    if (memcmp(start, SIGNATURE, (size_t)smaller((int64_t)got, 6)) != 0)
        return lcx_fail(LCL_FILE_ERROR, "not a .npy file");
    if (got == sizeof start && (start[6] < 1 || start[6] > 3))
        return lcx_fail(LCL_FILE_ERROR, ".npy version %d is not supported", start[6]);
    *length = 0;
    TRY(read_exactly(file, length, start[6] == 1 ? 2 : 4));
    return *length <= MAX_HEADER_BYTES
               ? LCL_OK
               : lcx_fail(LCL_FILE_ERROR, "the .npy header is longer than %d bytes",
                          MAX_HEADER_BYTES);
}

static lcl_status read_header(FILE *file, NpyHeader *header) {
    uint32_t length = 0;
    TRY(read_header_length(file, &length));
    char *text = lcx_allocate_zeroed((size_t)length + 1);
    lcl_status status = text ? read_exactly(file, text, length) : lcx_failure();
    if (text && status == LCL_OK) status = lcx_npy_parse(text, header);
    free(text);
    return status;
}

/* Refuses a short file before its array is allocated. A pipe's length shows only as it is read. */
static lcl_status check_length(FILE *file, const NpyHeader *header) {
    struct stat about;
    if (fstat(fileno(file), &about) != 0 || !S_ISREG(about.st_mode)) return LCL_OK;
    int64_t held = about.st_size - ftello(file),
            needed = layout_size(&header->layout) * (int64_t)lcl_dtype_size(header->dtype);
    if (held >= needed) return LCL_OK;
    return lcx_fail(LCL_FILE_ERROR,
                    "the file is truncated: %s of shape %s needs %" PRId64
                    " bytes, and it has %" PRId64,
                    lcl_dtype_name(header->dtype), SHAPE_OF(&header->layout), needed, held);
}

static void make_native(unsigned char *data, size_t bytes, const NpyHeader *header) {
    size_t size = lcl_dtype_size(header->dtype);
    for (size_t n = 0; header->dtype == LCL_BOOL && n < bytes; n++) data[n] = data[n] != 0;
    for (size_t start = 0; header->big_endian && start < bytes; start += size)
        for (size_t low = start, high = start + size - 1; low < high; low++, high--) {
            unsigned char byte = data[low];
            data[low] = data[high];
            data[high] = byte;
        }
}

static lcl_status read_elements(FILE *file, const NpyHeader *header, Storage *storage,
                                unsigned char *piece) {
    for (size_t done = 0; done < storage->bytes; done += PIECE_BYTES) {
        size_t bytes = (size_t)smaller((int64_t)(storage->bytes - done), PIECE_BYTES);
        TRY(read_exactly(file, piece, bytes));
        make_native(piece, bytes, header);
        context_lock(storage->context);
        lcl_status status = lcx_storage_write(storage, done, piece, bytes);
        context_unlock(storage->context);
        TRY(status);
    }
    return LCL_OK;
}

/* Call it within a scope. A Fortran-ordered array is the transpose of what the file holds. */
static lcl_array *read_array(lcl_context *context, FILE *file) {
    NpyHeader header = {0};
    if (read_header(file, &header) != LCL_OK || check_length(file, &header) != LCL_OK ||
        !lcx_supports(context, header.dtype, "the header"))
        return NULL;
    Layout stored = header.layout;
    for (int axis = 0; header.fortran_order && axis < stored.ndim; axis++)
        stored.shape[axis] = header.layout.shape[stored.ndim - 1 - axis];
    lcl_array *array = lcx_allocate_array(context, header.dtype, &stored);
    unsigned char *piece =
        array ? lcx_allocate((size_t)smaller(node_bytes(array->node), PIECE_BYTES)) : NULL;
    if (!piece || read_elements(file, &header, storage_of(array->node), piece) != LCL_OK)
        array = NULL;
    free(piece);
    return header.fortran_order ? lcl_transpose(array, NULL) : array;
}

static lcl_status blame_file(const char *action, const char *path) {
    lcx_blame(path);
    return lcx_blame(action);
}

lcl_array *lcl_load(lcl_context *context, const char *path) {
    if (!context) return NULL;
    FILE *file = fopen(path, "rb");
    if (!file) {
        lcx_fail(LCL_FILE_ERROR, "load: %s: %s", path, strerror(errno));
        return NULL;
    }
    lcl_scope scope = lcl_scope_begin();
    lcl_array *array = lcl_scope_return(scope, read_array(context, file));
    fclose(file);
    if (!array) blame_file("load", path);
    return array;
}

/* Version 1, padded so that the elements start at a multiple of 64 bytes. */
static lcl_status write_header(Replacement *file, const lcl_array *array) {
    Text text = {0};
    lcx_text_add(&text, SIGNATURE "\1...");
    lcx_npy_describe(&text, array->node->dtype, &array->layout);
    lcx_text_add(&text, "%*s\n", (int)(63 - text.length % 64), "");
    char *header = lcx_text_finish(&text);
    if (!header) return lcx_failure();
    uint16_t length = (uint16_t)(text.length - 10);
    header[7] = 0;
    memcpy(header + 8, &length, sizeof length);
    lcl_status status = lcx_replacement_write(file, header, text.length);
    free(header);
    return status;
}

static lcl_status write_elements(Replacement *file, const lcl_array *flat, void *piece) {
    int64_t size = (int64_t)lcl_dtype_size(flat->node->dtype), count = lcl_size(flat);
    for (int64_t start = 0; start < count; start += PIECE_BYTES / size) {
        int64_t end = smaller(start + PIECE_BYTES / size, count);
        lcl_array *part = lcl_slice(flat, 0, start, end, 1);
        lcl_status status = lcl_read(part, piece, (size_t)((end - start) * size));
        lcl_release(part);
        TRY(status);
        TRY(lcx_replacement_write(file, piece, (size_t)((end - start) * size)));
    }
    return LCL_OK;
}

/* Call it within a scope. */
static lcl_status write_array(const char *path, const lcl_array *array, void *piece) {
    lcl_array *flat =
        lcl_flatten(lcx_layout_is_contiguous(&array->layout) ? array : lcl_copy(array));
    if (flat && lcl_size(flat) < flat->node->size) flat = lcl_copy(flat);
    if (!flat || !piece) return lcx_failure();
    TRY(lcl_eval(&flat, 1));
    Replacement file;
    TRY(lcx_replacement_begin(&file, path));
    lcl_status status = write_header(&file, array);
    return lcx_replacement_end(&file,
                               status == LCL_OK ? write_elements(&file, flat, piece) : status);
}

lcl_status lcl_save(const char *path, const lcl_array *array) {
    if (!lcx_is_array(array, "save")) return lcx_failure();
    void *piece = lcx_allocate(PIECE_BYTES);
    lcl_scope scope = lcl_scope_begin();
    lcl_status status = write_array(path, array, piece);
    lcl_scope_end(scope);
    free(piece);
    return status == LCL_OK ? LCL_OK : blame_file("save", path);
}
