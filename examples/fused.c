/* Computes 2x + sin(y) in one kernel, through the C API and with no Lua.
 *   examples-fused                      on data of its own
 *   examples-fused X.npy Y.npy OUT.npy  on yours
 * A failed call gives NULL, which the next call passes on, so only the last result is checked. */
#include <luacl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static lcl_array *formula(const lcl_array *x, const lcl_array *y) {
    return lcl_add(lcl_mul(lcl_real(2), x), lcl_sin(y));
}

static bool run_on_files(lcl_context *context, char **paths) {
    lcl_array *z = formula(lcl_load(context, paths[0]), lcl_load(context, paths[1]));
    return lcl_save(paths[2], z) == LCL_OK;
}

static bool run_on_own_data(lcl_context *context) {
    const int64_t count = 1000000;
    lcl_array *x = lcl_linspace(context, 0, 1, count, LCL_FLOAT32);
    lcl_array *y = lcl_linspace(context, 0, M_PI / 2, count, LCL_FLOAT32);
    char *text = lcl_to_string(formula(x, y));
    if (!text) return false;
    puts(text);
    free(text);
    return true;
}

int main(int count, char **words) {
    if (count != 1 && count != 4) {
        fprintf(stderr, "usage: %s [X.npy Y.npy OUT.npy]\n", words[0]);
        return EXIT_FAILURE;
    }
    lcl_context *context = lcl_context_create(NULL);
    lcl_scope scope = lcl_scope_begin(); /* owns every array made until it ends */
    bool succeeded = count == 4 ? run_on_files(context, words + 1) : run_on_own_data(context);
    if (!succeeded) fprintf(stderr, "%s\n", lcl_error());
    lcl_scope_end(scope);
    lcl_context_release(context);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
