/* NumPy's .npy files: a header, and then the elements. */
#include "io/npy.h"

#include "array/handle.h"
#include "base/replacement.h"
#include "io/npy_header.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PIECE_BYTES (INT64_C(4) << 20) /* moved at a time */

static void make_native(unsigned char *data, size_t bytes, const NpyHeader *header) {
    size_t size = lcl_dtype_size(part_dtype(header->dtype));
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
        TRY(lcx_read_exactly(file, piece, bytes));
        make_native(piece, bytes, header);
        context_lock(storage->context);
        lcl_status status = lcx_storage_write(storage, done, piece, bytes);
        context_unlock(storage->context);
        TRY(status);
    }
    return LCL_OK;
}

/* A Fortran-ordered array is the transpose of what the file holds. */
lcl_array *lcx_npy_read(lcl_context *context, FILE *file, int64_t length) {
    NpyHeader header = {0};
    if (lcx_npy_read_header(file, length, &header) != LCL_OK ||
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

lcl_status lcx_blame_file(const char *action, const char *path) {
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
    struct stat about;
    int64_t length =
        fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) ? about.st_size : -1;
    lcl_scope scope = lcl_scope_begin();
    lcl_array *array = lcl_scope_return(scope, lcx_npy_read(context, file, length));
    fclose(file);
    if (!array) lcx_blame_file("load", path);
    return array;
}

static lcl_status write_header(Replacement *file, const lcl_array *array) {
    size_t bytes;
    char *header = lcx_npy_make_header(array->node->dtype, &array->layout, &bytes);
    lcl_status status = header ? lcx_replacement_write(file, header, bytes) : lcx_failure();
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
    return status == LCL_OK ? LCL_OK : lcx_blame_file("save", path);
}
