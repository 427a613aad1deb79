/* Reductions, scans and filtering in C: the worst fall in each of many random price paths. */
#include <luacl.h>

#include <stdio.h>
#include <stdlib.h>

enum { PATHS = 20000, DAYS = 250 };

/* The largest share of its running peak that each row loses. */
static lcl_array *drawdowns(const lcl_array *prices) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *lost = lcl_sub(lcl_real(1), lcl_div(prices, lcl_cummax(prices, 1, 0)));
    return lcl_scope_return(scope, lcl_max(lost, &(lcl_reduce_options){1, {1}}));
}

static bool show(const char *label, const lcl_array *array) {
    char *text = lcl_to_string(array);
    if (!text) return false;
    printf("%-22s%s\n", label, text);
    free(text);
    return true;
}

static bool report(lcl_context *context) {
    lcl_generator generator = {.seed = 1};
    lcl_array *shocks =
        lcl_random(context, &generator, LCL_NORMAL, LCL_FLOAT32, 2, (int64_t[]){PATHS, DAYS});
    lcl_array *prices = lcl_exp(lcl_cumsum(lcl_mul(shocks, lcl_real(0.01)), 1, 0));
    lcl_array *falls = drawdowns(prices), *histogram[2];
    lcl_array *crashes = lcl_filter(falls, lcl_gt(falls, lcl_real(0.3)));
    lcl_histogram(falls, 5, (double[]){0, 1}, histogram);
    return show("mean", lcl_mean(falls, NULL)) && show("median", lcl_median(falls, NULL)) &&
           show("mean of those > 0.3", lcl_mean(crashes, NULL)) &&
           show("paths in each fifth", histogram[0]);
}

int main(void) {
    lcl_context *context = lcl_context_create(NULL);
    lcl_scope scope = lcl_scope_begin();
    bool succeeded = report(context);
    if (!succeeded) fprintf(stderr, "%s\n", lcl_error());
    lcl_scope_end(scope);
    lcl_context_release(context);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
