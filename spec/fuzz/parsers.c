/* libFuzzer's way into the parser that the variable PARSER names. scripts/fuzz builds it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#include "luacl.h"
#include "runtime/disk_cache.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define KEY "key"

static lcl_context *context;
static lcl_budget *budget;
static int file;
static char path[32];

static void require(bool holds) {
    if (!holds) abort();
}

static void fill_file(const uint8_t *data, size_t bytes) {
    require(ftruncate(file, 0) == 0 && pwrite(file, data, bytes, 0) == (ssize_t)bytes);
}

/* Each says whether the input was accepted. */

static bool parse_npy(const uint8_t *data, size_t bytes) {
    fill_file(data, bytes);
    return lcl_load(context, path) != NULL;
}

/* The input's length chooses the options. */
static bool parse_csv(const uint8_t *data, size_t bytes) {
    static const lcl_column_type types[] = {{"a", LCL_INT8}, {"b", LCL_TEXT}, {NULL}};
    static const int64_t skipped[] = {3, 0};
    static const lcl_read_csv_options options[8] = {
        {.separator = ' ', .header = LCL_NO_HEADER},
        {.decimal = ',', .types = types},
        {.skip_first = 1, .skip = skipped, .encoding = "latin1"}};
    fill_file(data, bytes);
    lcl_table *table = lcl_read_csv(context, path, &options[bytes % 8]);
    for (int n = 0; table && n < table->count; n++) {
        const lcl_column *column = &table->columns[n];
        require(lcl_table_column(table, column->name) == column);
        for (int64_t row = 0; row < column->text_count; row++)
            require(strlen(column->texts[row]) <= 4 * bytes);
    }
    lcl_table_free(table);
    return table != NULL;
}

static bool parse_expr(const uint8_t *data, size_t bytes) {
    lcl_array *m = lcl_eye(context, 4, LCL_INT32);
    const lcl_named values[] = {{"m", m},
                                {"x", lcl_linspace(context, 0, 1, 4, LCL_FLOAT32)},
                                {"b", lcl_astype(m, LCL_BOOL)},
                                {"e", lcl_zeros(context, LCL_UINT64, 1, (int64_t[]){0})},
                                {"n", lcl_integer(3)},
                                {"z", lcl_complex_scalar(1, 2)}};
    char *text = strndup((const char *)data, bytes);
    bool accepted = lcl_expr(context, text, values, sizeof values / sizeof *values) != NULL;
    free(text);
    return accepted;
}

static bool parse_cache(const uint8_t *data, size_t bytes) {
    fill_file(data, bytes);
    Binary binary = lcx_disk_cache_find(KEY);
    require(!binary.data || memcmp(binary.data, data + bytes - binary.bytes, binary.bytes) == 0);
    free(binary.data);
    return true;
}

/* It makes a real entry in LUACL_CACHE_DIR, which is empty, to learn the file's name. */
static int open_cache_entry(void) {
    char pattern[4096];
    glob_t found;
    lcx_disk_cache_add(KEY, (Binary){(char[]){"a kernel"}, 8});
    snprintf(pattern, sizeof pattern, "%s/*", getenv("LUACL_CACHE_DIR"));
    require(glob(pattern, 0, NULL, &found) == 0);
    int entry = open(found.gl_pathv[0], O_WRONLY);
    globfree(&found);
    return entry;
}

static bool (*parse)(const uint8_t *data, size_t bytes);

/* With no builds to spend, no input waits for a compiler. */
static void start(const char *name) {
    require(name != NULL);
    parse = !strcmp(name, "npy")    ? parse_npy
            : !strcmp(name, "csv")  ? parse_csv
            : !strcmp(name, "expr") ? parse_expr
                                    : parse_cache;
    context = lcl_context_create(&(lcl_context_options){.device = "host"});
    budget = lcl_budget_create((lcl_limits){.seconds = 1e9, .bytes = 256 << 20, .builds = 0});
    file = parse == parse_cache ? open_cache_entry() : memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    lcl_budget_use(budget);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    if (!parse) start(getenv("PARSER"));
    lcl_set_error(LCL_OK, "");
    lcl_scope scope = lcl_scope_begin();
    require(parse(data, bytes) || (lcl_error_status() != LCL_OK && *lcl_error()));
    lcl_scope_end(scope);
    require(lcl_array_bytes(context) == 0);
    return 0;
}
