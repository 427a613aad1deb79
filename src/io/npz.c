/* NumPy's .npz files: zip archives of .npy files, through libzip. */
#define _GNU_SOURCE /* NOLINT: for fopencookie */

#include "base/replacement.h"
#include "io/contents.h"
#include "io/npy.h"
#include "io/npy_header.h"
#include "io/table.h"
#include "runtime/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

#define EXTENSION ".npy"
#define EXTENSION_LENGTH (sizeof EXTENSION - 1)
#define PIECE_BYTES (INT64_C(4) << 20) /* taken from the device at a time */

static lcl_status archive_failure(zip_t *archive) {
    return lcx_fail(LCL_FILE_ERROR, "%s", zip_strerror(archive));
}

static zip_t *open_archive(const char *path) {
    int code;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (archive) return archive;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    lcx_fail(LCL_FILE_ERROR, "%s",
             code == ZIP_ER_NOZIP ? "not a .npz file, or a truncated one"
                                  : zip_error_strerror(&error));
    zip_error_fini(&error);
    return NULL;
}

/* Loading */

typedef struct {
    lcl_context *context;
    zip_t *archive;
    uint64_t file_bytes;
    OwnedTable *result;
} Loader;

static ssize_t read_member(void *member, char *data, size_t bytes) {
    return (ssize_t)zip_fread(member, data, bytes);
}

/* libzip compares the checksum when it meets the end. */
static lcl_status check_to_end(zip_file_t *member) {
    char rest[256];
    while (zip_fread(member, rest, sizeof rest) > 0) {
    }
    if (zip_error_code_zip(zip_file_get_error(member)) == ZIP_ER_OK) return LCL_OK;
    return lcx_fail(LCL_FILE_ERROR, "the file is damaged: %s", zip_file_strerror(member));
}

static lcl_array *read_array(const Loader *loader, zip_file_t *member, int64_t length) {
    FILE *file = fopencookie(member, "rb", (cookie_io_functions_t){.read = read_member});
    if (!file) {
        lcx_fail(LCL_OUT_OF_MEMORY, "out of host memory");
        return NULL;
    }
    lcl_scope scope = lcl_scope_begin();
    lcl_array *array = lcx_npy_read(loader->context, file, length);
    if ((array || ferror(file)) && check_to_end(member) != LCL_OK) array = NULL;
    fclose(file);
    lcl_keep(array);
    lcl_scope_end(scope);
    return array;
}

static lcl_status check_claim(const Loader *loader, const zip_stat_t *about) {
    if (about->comp_method != ZIP_CM_STORE && about->comp_method != ZIP_CM_DEFLATE)
        return lcx_fail(LCL_FILE_ERROR, "it is neither stored nor deflated, as NumPy's are");
    uint64_t ratio = about->comp_method == ZIP_CM_STORE ? 1 : DEFLATE_RATIO;
    if (about->comp_size <= loader->file_bytes && about->size <= about->comp_size * ratio)
        return LCL_OK;
    return lcx_fail(LCL_FILE_ERROR, "it claims %" PRIu64 " bytes, more than the file holds",
                    (uint64_t)about->size);
}

static lcl_status load_column(const Loader *loader, const zip_stat_t *about, size_t name_length) {
    TRY(check_claim(loader, about));
    lcl_column *column = lcx_table_add(loader->result, about->name, name_length);
    if (!column) return lcx_failure();
    zip_file_t *member = zip_fopen_index(loader->archive, about->index, 0);
    if (!member) return archive_failure(loader->archive);
    column->array = read_array(loader, member, (int64_t)about->size);
    zip_fclose(member);
    return column->array ? LCL_OK : lcx_failure();
}

static bool is_wanted(const char *const *names, const char *name, size_t length) {
    for (int n = 0; names && names[n]; n++)
        if (strlen(names[n]) == length && memcmp(names[n], name, length) == 0) return true;
    return !names;
}

static lcl_status load_member(const Loader *loader, zip_uint64_t index, const char *const *names) {
    zip_stat_t about;
    if (zip_stat_index(loader->archive, index, 0, &about) != 0)
        return archive_failure(loader->archive);
    size_t length = strlen(about.name);
    if (length >= EXTENSION_LENGTH &&
        strcmp(about.name + length - EXTENSION_LENGTH, EXTENSION) == 0)
        length -= EXTENSION_LENGTH;
    if (!is_wanted(names, about.name, length)) return LCL_OK;
    return load_column(loader, &about, length) == LCL_OK ? LCL_OK : lcx_blame(about.name);
}

static lcl_status load_archive(Loader *loader, const char *path, const char *const *names) {
    struct stat about;
    if (stat(path, &about) != 0) return lcx_fail(LCL_FILE_ERROR, "%s", strerror(errno));
    if (about.st_size == 0) return lcx_fail(LCL_FILE_ERROR, "the file is empty");
    loader->file_bytes = (uint64_t)about.st_size;
    if (!(loader->archive = open_archive(path))) return lcx_failure();
    int count = (int)zip_get_num_entries(loader->archive, 0);
    if (!(loader->result = lcx_table_create(count))) return lcx_failure();
    for (int n = 0; n < count; n++) TRY(load_member(loader, (zip_uint64_t)n, names));
    for (int n = 0; names && names[n]; n++)
        if (!lcl_table_column(&loader->result->table, names[n]))
            return lcx_fail(LCL_FILE_ERROR, "it has no array '%s'", names[n]);
    return LCL_OK;
}

lcl_table *lcl_load_npz(lcl_context *context, const char *path, const char *const *names) {
    if (!context) return NULL;
    Loader loader = {context};
    lcl_status status = load_archive(&loader, path, names);
    zip_discard(loader.archive);
    if (status == LCL_OK) return &loader.result->table;
    lcl_table_free((lcl_table *)loader.result);
    lcx_blame_file("load", path);
    return NULL;
}

/* Saving. libzip pulls each member's bytes, one member after another, as the archive closes. */

typedef struct {
    char *piece;        /* PIECE_BYTES */
    Progress *progress; /* in elements */
    size_t held, given; /* of its bytes */
    int64_t next;       /* element */
    lcl_status status;
} Saver;

typedef struct {
    Saver *saver;
    const lcl_array *flat;
    char *header;
    size_t header_bytes;
} Member;

static int64_t element_bytes(const Member *member) {
    return (int64_t)lcl_dtype_size(lcl_dtype_of(member->flat));
}

static zip_int64_t give_bytes(const Member *member, void *data, size_t wanted) {
    Saver *saver = member->saver;
    if (saver->given == saver->held && saver->next < lcl_size(member->flat)) {
        int64_t start = saver->next;
        saver->next = smaller(start + PIECE_BYTES / element_bytes(member), lcl_size(member->flat));
        saver->status = lcx_read_range(member->flat, start, saver->next, saver->piece);
        if (saver->status == LCL_OK)
            saver->status = lcx_progress_add(saver->progress, (double)(saver->next - start));
        if (saver->status != LCL_OK) return -1;
        saver->held = (size_t)((saver->next - start) * element_bytes(member));
        saver->given = 0;
    }
    size_t bytes = (size_t)smaller((int64_t)wanted, (int64_t)(saver->held - saver->given));
    memcpy(data, saver->piece + saver->given, bytes);
    saver->given += bytes;
    return (zip_int64_t)bytes;
}

static zip_int64_t serve_member(void *state, void *data, zip_uint64_t bytes,
                                zip_source_cmd_t command) {
    const Member *member = state;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_OPEN:
        *member->saver =
            (Saver){member->saver->piece, member->saver->progress, .held = member->header_bytes};
        memcpy(member->saver->piece, member->header, member->header_bytes);
        return 0;
    case ZIP_SOURCE_READ: return give_bytes(member, data, bytes);
    case ZIP_SOURCE_STAT:
        zip_stat_init(data);
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        ((zip_stat_t *)data)->size =
            member->header_bytes + (uint64_t)(lcl_size(member->flat) * element_bytes(member));
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&(zip_error_t){ZIP_ER_READ}, data, bytes);
    default: return 0;
    }
}

/* Call it within a scope. */
static lcl_status add_member(zip_t *archive, Member *member, const lcl_column *column,
                             bool compress) {
    char name[256];
    const lcl_array *array = column->array;
    if (!array) return lcx_fail(LCL_INVALID, "'%s' holds text, not an array", column->name);
    if (snprintf(name, sizeof name, "%s" EXTENSION, column->name) >= (int)sizeof name ||
        strpbrk(name, "/\\"))
        return lcx_fail(LCL_INVALID, "the name '%s' has a slash, or more than 251 bytes",
                        column->name);
    member->header = lcx_npy_make_header(array->node->dtype, &array->layout, &member->header_bytes);
    if (!member->header || !(member->flat = lcl_flatten(array))) return lcx_failure();
    zip_source_t *source = zip_source_function(archive, serve_member, member);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0) zip_source_free(source);
    /* The fastest level: numbers gain little from the others. */
    if (index < 0 || zip_set_file_compression(archive, (zip_uint64_t)index,
                                              compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1) != 0)
        return archive_failure(archive);
    return LCL_OK;
}

/* Given a path, libzip would write to a temporary file of its own, which a kill leaves behind. */
static zip_int64_t serve_file(void *file, void *data, zip_uint64_t bytes,
                              zip_source_cmd_t command) {
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: zip_stat_init(data); return sizeof(zip_stat_t);
    case ZIP_SOURCE_WRITE: return fwrite(data, 1, bytes, file) == bytes ? (zip_int64_t)bytes : -1;
    case ZIP_SOURCE_SEEK_WRITE: return fseeko(file, seek->offset, seek->whence);
    case ZIP_SOURCE_TELL_WRITE: return ftello(file);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){ZIP_ER_WRITE, errno}, data, bytes);
    default: return 0;
    }
}

static zip_t *begin_archive(FILE *file) {
    zip_source_t *source = zip_source_function_create(serve_file, file, NULL);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_TRUNCATE, NULL) : NULL;
    if (archive) return archive;
    zip_source_free(source);
    lcx_fail(LCL_OUT_OF_MEMORY, "out of host memory");
    return NULL;
}

static lcl_status write_archive(FILE *file, const lcl_table *table, bool compress, Member *members,
                                Saver *saver) {
    zip_t *archive = begin_archive(file);
    if (!archive) return lcx_failure();
    lcl_status status = LCL_OK;
    for (int n = 0; n < table->count && status == LCL_OK; n++) {
        members[n].saver = saver;
        status = add_member(archive, &members[n], &table->columns[n], compress);
    }
    if (status == LCL_OK && zip_close(archive) == 0) return LCL_OK;
    if (status == LCL_OK) status = saver->status ? saver->status : archive_failure(archive);
    zip_discard(archive);
    return status;
}

static double count_elements(const lcl_table *table) {
    double count = 0;
    for (int n = 0; n < table->count; n++)
        if (table->columns[n].array) count += (double)lcl_size(table->columns[n].array);
    return count;
}

static lcl_status save_archive(const char *path, const lcl_table *table, bool compress) {
    Replacement file;
    TRY(lcx_table_check(table));
    TRY(lcx_replacement_begin(&file, path));
    if (!replacement_is_regular(&file))
        return lcx_replacement_end(&file, lcx_fail(LCL_FILE_ERROR, "it is not a regular file"));
    Progress progress;
    lcx_progress_begin(&progress, "save", count_elements(table));
    Saver saver = {lcx_allocate(PIECE_BYTES), &progress};
    Member *members = lcx_allocate_zeroed((size_t)table->count * sizeof *members);
    lcl_scope scope = lcl_scope_begin();
    lcl_status status = saver.piece && members
                            ? write_archive(file.file, table, compress, members, &saver)
                            : lcx_failure();
    lcl_scope_end(scope);
    for (int n = 0; members && n < table->count; n++) free(members[n].header);
    free(members);
    free(saver.piece);
    return lcx_replacement_end(&file, lcx_progress_end(&progress, status));
}

lcl_status lcl_save_npz(const char *path, const lcl_table *table, bool compress) {
    return save_archive(path, table, compress) == LCL_OK ? LCL_OK : lcx_blame_file("save", path);
}
