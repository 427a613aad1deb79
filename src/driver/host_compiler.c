#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#include "driver/host_compiler.h"

#include "base/hash.h"
#include "base/integer.h"
#include "base/text.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define KERNEL_MARK "luacl_kernel_follows" /* in the prelude's KERNEL */

static const char options[][32] = {"-std=gnu11",
                                   "-O2",
                                   "-march=native",
#ifdef __x86_64__
                                   "-mprefer-vector-width=512",
#endif
                                   "-fno-math-errno",
                                   "-fno-trapping-math",
                                   "-fno-strict-aliasing",
                                   "-fwrapv",
                                   "-fPIC",
                                   "-pipe",
                                   "-Wno-psabi"};

/* Finding the compiler */

typedef struct {
    char path[PATH_MAX];
    struct stat about;
} Compiler;

static bool is_program(Compiler *compiler) {
    return stat(compiler->path, &compiler->about) == 0 && S_ISREG(compiler->about.st_mode) &&
           access(compiler->path, X_OK) == 0;
}

/* A relative folder in PATH is passed over: the current one may be anybody's. */
static bool find_program(const char *name, Compiler *compiler) {
    snprintf(compiler->path, PATH_MAX, "%s", name);
    if (strchr(name, '/')) return is_program(compiler);
    const char *folder = getenv("PATH");
    if (!folder) folder = "/usr/local/bin:/usr/bin:/bin";
    for (size_t length; *folder; folder += length + (folder[length] == ':')) {
        length = strcspn(folder, ":");
        snprintf(compiler->path, PATH_MAX, "%.*s/%s", (int)length, folder, name);
        if (*folder == '/' && is_program(compiler)) return true;
    }
    return false;
}

static const char *chosen_name(void) {
    const char *name = getenv("LUACL_CC");
    return name && *name ? name : NULL;
}

static bool find_compiler(Compiler *compiler) {
    if (chosen_name()) return find_program(chosen_name(), compiler);
    return find_program("clang", compiler) || find_program("cc", compiler) ||
           find_program("gcc", compiler);
}

static lcl_status report_no_compiler(void) {
    if (chosen_name())
        return lcx_fail(LCL_DEVICE_ERROR, "LUACL_CC is '%s', and there is no such C compiler",
                        chosen_name());
    return lcx_fail(LCL_DEVICE_ERROR, "the host device needs a C compiler, and none is on PATH. "
                                      "Install clang or gcc, or name one in LUACL_CC");
}

uint64_t lcx_compiler_identity(void) {
    Compiler compiler;
    if (!find_compiler(&compiler)) return 0;
    const uint64_t parts[] = {lcx_hash(compiler.path, strlen(compiler.path)),
                              (uint64_t)compiler.about.st_size, (uint64_t)compiler.about.st_mtime,
                              lcx_hash(options, sizeof options)};
    return lcx_hash(parts, sizeof parts);
}

/* Running it */

static lcl_status system_failure(const char *action, int code) {
    return lcx_fail(LCL_DEVICE_ERROR, "the host device could not %s: %s", action, strerror(code));
}

/* A file in memory that holds `contents`, or -1. */
static int make_file(Binary contents) {
    int file = memfd_create("luacl", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, contents.data, contents.bytes, 0) == (ssize_t)contents.bytes)
        return file;
    system_failure("make a file", errno);
    if (file >= 0) close(file);
    return -1;
}

/* A NUL follows the data. */
static Binary read_file(int file) {
    size_t bytes = (size_t)larger(lseek(file, 0, SEEK_END), 0);
    char *data = lcx_allocate_zeroed(bytes + 1);
    return (Binary){data, data ? (size_t)larger(pread(file, data, bytes, 0), 0) : 0};
}

enum { INPUT, OUTPUT, MESSAGES, FILE_COUNT };

/* A host that reaps its own children leaves no status, and then the output has to tell. */
static lcl_status await_compiler(pid_t child, const int *files) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status == 0 && lseek(files[OUTPUT], 0, SEEK_END) > 0) return LCL_OK;
    char *log = read_file(files[MESSAGES]).data;
    if (log) lcx_fail(LCL_DEVICE_ERROR, "a kernel failed to build:\n%s", log);
    free(log);
    return lcx_failure();
}

static lcl_status spawn(const char **words, const int *files) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int n = 0; n < FILE_COUNT; n++) posix_spawn_file_actions_adddup2(&actions, files[n], n);
    pid_t child;
    int code = posix_spawn(&child, words[0], &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return code ? system_failure("start the C compiler", code) : await_compiler(child, files);
}

#define MAX_OWN_WORDS 12

/* What the compiler makes of `text`, given the usual options and then `own_words`. */
static Binary run_compiler(const Compiler *compiler, char *text,
                           const char *const own_words[static MAX_OWN_WORDS]) {
    const char *words[1 + COUNT_OF(options) + MAX_OWN_WORDS] = {compiler->path};
    for (int n = 0; n < COUNT_OF(options); n++) words[1 + n] = options[n];
    memcpy(words + 1 + COUNT_OF(options), own_words, MAX_OWN_WORDS * sizeof *words);
    int files[FILE_COUNT], made = 0;
    while (made < FILE_COUNT &&
           (files[made] = make_file((Binary){text, made == INPUT ? strlen(text) : 0})) >= 0)
        made++;
    Binary output = {0};
    if (made == FILE_COUNT && spawn(words, files) == LCL_OK) output = read_file(files[OUTPUT]);
    while (made > 0) close(files[--made]);
    return output;
}

/* The entry */

/* Appends the name that a declaration ends with. */
static void add_name(Text *text, const char *end) {
    while (isspace((unsigned char)end[-1])) end--;
    const char *start = end;
    while (isalnum((unsigned char)start[-1]) || start[-1] == '_') start--;
    lcx_text_add(text, "%.*s", (int)(end - start), start);
}

/* C can't call a function whose parameters are known only at run time. So this reads them from the
 * preprocessed kernel, and writes a caller that declares each again to learn its type. */
static char *with_entry(const char *program) {
    const char *mark = strstr(program, KERNEL_MARK), *open = mark ? strchr(mark, '(') : NULL;
    if (!open) return lcx_refuse("the source defines no kernel");
    Text text = {0};
    lcx_text_add(&text, "%s\nvoid " ENTRY_NAME "(const char *luacl_arguments) {\n", program);
    add_name(&text, open);
    size_t offset = 0;
    for (const char *at = open, *end; *at == '(' || *at == ','; at = end) {
        end = at + 1 + strcspn(at + 1, ",)");
        lcx_text_add(&text, "%c({%.*s; *(__typeof__(", *at, (int)(end - at - 1), at + 1);
        add_name(&text, end);
        lcx_text_add(&text, ") *)(luacl_arguments + %zu); })", offset);
        offset += sizeof(Argument);
    }
    lcx_text_add(&text, ");\n}\n");
    return lcx_text_finish(&text);
}

Binary lcx_compile_library(const char *source, bool fast_math) {
    const char *contraction = fast_math ? "-ffp-contract=fast" : "-ffp-contract=off";
    const char *const preprocess[MAX_OWN_WORDS] = {"-E", "-xc", "-"};
    const char *const compile[MAX_OWN_WORDS] = {contraction,
                                                "-Werror=implicit-function-declaration",
                                                "-shared",
                                                "-nostartfiles",
                                                "-s",
                                                "-xcpp-output",
                                                "-",
                                                "-lm",
                                                "-o/proc/self/fd/1"};
    Compiler compiler;
    if (!find_compiler(&compiler)) {
        report_no_compiler();
        return (Binary){0};
    }
    char *program = run_compiler(&compiler, (char *)source, preprocess).data;
    char *whole = program ? with_entry(program) : NULL;
    Binary library = whole ? run_compiler(&compiler, whole, compile) : (Binary){0};
    free(program);
    free(whole);
    return library;
}

/* Loading */

/* dlopen takes a path that it has seen for the same library, and descriptors are used again. So the
 * path also spells the file's number, in steps that lead nowhere. It names this process outright,
 * because a debugger opens it too. */
static char *unique_path(int file) {
    char folder[PATH_MAX];
    struct stat about;
    if (!realpath("/proc/self/fd", folder) || fstat(file, &about) != 0) {
        system_failure("find /proc/self/fd", errno);
        return NULL;
    }
    Text path = {0};
    lcx_text_add(&path, "%s/", folder);
    for (ino_t bits = about.st_ino; bits; bits /= 2) lcx_text_add(&path, bits % 2 ? "./" : "/");
    lcx_text_add(&path, "%d", file);
    return lcx_text_finish(&path);
}

void *lcx_load_library(Binary binary) {
    int file = make_file(binary);
    if (file < 0) return NULL;
    char *path = unique_path(file);
    void *library = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (path && !library) lcx_fail(LCL_DEVICE_ERROR, "a kernel failed to load: %s", dlerror());
    free(path);
    close(file);
    return library;
}
