/* Runs each source in a sandbox of its own, and checks that the script and the context still work.
 *   programs-sandboxed SECONDS BUILDS LUA_BYTES ARRAY_BYTES SOURCE...
 * For each it writes the status, a space, any message and a NUL. A source that ran out of time
 * while kernels were built is run again, so that it meets the limit in their work instead. */
#include "checks.h"

#include <luacl_lua.h>
#include <unistd.h>

#define WATCHDOG_SECONDS 120

static const char *const statuses[] = {[LCL_OK] = "ok",
                                       [LCL_OUT_OF_MEMORY] = "memory",
                                       [LCL_INTERRUPTED] = "interrupted",
                                       [LCL_SCRIPT_ERROR] = "error"};

static void check_unharmed(lcl_script *script, lcl_array *array) {
    lcl_status status = LCL_INTERRUPTED;
    /* A busy machine can miss a short limit, and finalisers that were waiting get their turn. */
    for (int attempt = 0; attempt < 50 && status == LCL_INTERRUPTED; attempt++)
        status = lcl_script_load(script, "after", "assert(lent[3] == 2)");
    EXPECT(status == LCL_OK);
    lcl_array *doubled = lcl_add(array, array);
    for (int64_t n = 0; n < LENGTH; n++) EXPECT(element(doubled, n) == 2 * n);
    lcl_release(doubled);
}

/* False if it should be run again. */
static bool try(lcl_array *array, const lcl_script_options *options, const char *source) {
    lcl_context *context = lcl_context_of(array);
    lcl_script *script = lcl_script_create(context, options);
    lcl_array *lent = lcl_read_only(array);
    while (lcl_script_set(script, "lent", lent) == LCL_INTERRUPTED) {
    }
    lcl_release(lent);
    uint64_t builds = lcl_stats(context).builds;
    lcl_status status = lcl_script_load(script, "script", source);
    bool settled = !(status == LCL_INTERRUPTED && strstr(lcl_error(), "timeout")) ||
                   lcl_stats(context).builds == builds;
    if (settled)
        printf("%s %s%c", statuses[status] ? statuses[status] : "other", status ? lcl_error() : "",
               0);
    fflush(stdout);
    check_unharmed(script, array);
    lcl_script_close(script);
    return settled;
}

int main(int count, char **words) {
    EXPECT(count > 5);
    lcl_script_options options = {.seconds = strtod(words[1], NULL),
                                  .builds = strtoull(words[2], NULL, 10),
                                  .lua_bytes = strtoull(words[3], NULL, 10),
                                  .array_bytes = strtoull(words[4], NULL, 10)};
    lcl_context *context = lcl_context_create(NULL);
    lcl_array *array = counting(context, LENGTH);
    uint64_t bytes = lcl_array_bytes(context);
    for (int n = 5; n < count; n++) {
        alarm(WATCHDOG_SECONDS);
        while (!try(array, &options, words[n])) {
        }
        EXPECT(lcl_array_bytes(context) == bytes);
    }
    lcl_release(array);
    lcl_context_release(context);
    return EXIT_SUCCESS;
}
