/* Users' own kernels, through the C API. */
#include "checks.h"

static void expressions(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    const lcl_named values[] = {{"x", counting(context, 10)}, {"k", lcl_integer(3)}};
    EXPECT(element(lcl_expr(context, "x > 4 and k * x or x[2]", values, 2), 9) == 27);
    EXPECT(!lcl_expr(context, "k * (x + y)", values, 2) && failed_with(LCL_INVALID, "column 10"));
    lcl_array *z = lcl_zeros(context, LCL_INT64, 1, (int64_t[]){10});
    const lcl_named written[] = {values[0], values[1], {"z", z}};
    EXPECT(lcl_elementwise("z[i] = k * x[i] + i;", NULL, written, NULL, 3, -1) == LCL_OK);
    EXPECT(element(z, 9) == 36);
    lcl_scope_end(scope);
}

/* Each array outlives the function that it was made with. */
static void functions(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    const char *names[] = {"a", "b"};
    lcl_function *later =
        lcl_define("later", names, 2, "return b % 3 ? b : a;", LCL_ANY_DTYPE, NULL);
    lcl_function *above = lcl_define("above", names, 2, "return a > b;", LCL_BOOL, NULL);
    const lcl_array *pair[] = {lcl_integer(-1), counting(context, 10)};
    lcl_array *called, *sorted[2];
    EXPECT(lcl_call(later, pair, 2, &called) == LCL_OK);
    lcl_array *scanned = lcl_scan_with(pair[1], &(lcl_operator){later}, lcl_integer(0), 0, 0);
    EXPECT(lcl_sort_with(pair[1], &(lcl_operator){above}, 0, false, 0, sorted) == LCL_OK);
    EXPECT(lcl_call(later, pair, 1, &(lcl_array *){0}) == LCL_INVALID);
    EXPECT(!lcl_reduce_with(pair[1], &(lcl_operator){above}, pair[0], NULL));
    lcl_function_release(later);
    lcl_function_release(above);
    EXPECT(element(called, 9) == -1 && element(scanned, 9) == 8 && element(sorted[1], 0) == 9);
    lcl_scope_end(scope);
}

static void loops(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    lcl_function *loop = lcl_define_typed(&(lcl_definition){
        "fill", NULL, "if (column_ >= a_length0) FAIL(0, column_); a[column_ * a_stride0] = 7;",
        &(lcl_parameter){"a", LCL_INT64, LCL_WRITTEN_TABLE, 1},
        .failures = (const char *[]){"%d is out of range"}, .parameter_count = 1,
        .failure_count = 1, .is_loop = true});
    lcl_array *all = counting(context, 10);
    const lcl_array *odd = lcl_slice(all, 0, 1, 10, 2);
    EXPECT(lcl_loop(context, loop, 1, 5, &odd, 1) == LCL_OK);
    EXPECT(element(all, 8) == 8 && element(all, 9) == 7);
    EXPECT(lcl_loop(context, loop, 1, 6, &odd, 1) != LCL_OK);
    EXPECT(failed_with(LCL_OUT_OF_RANGE, "fill: 5 is out of range"));
    lcl_function_release(loop);
    lcl_scope_end(scope);
}

static void programs(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    const char *source = "kernel void add(global ${T} *a, int k) { a[get_global_id(0)] += k; }";
    lcl_program *program = lcl_program_create(context, source, &(lcl_substitution){"T", "long"}, 1);
    const lcl_array *arguments[] = {counting(context, 10), lcl_integer(5)};
    EXPECT(lcl_program_run(program, lcl_program_kernel(program, 0), &(lcl_range){1, {10}},
                           arguments, 2) == LCL_OK);
    EXPECT(!lcl_program_kernel(program, 1));
    lcl_program_release(program);
    EXPECT(element(arguments[0], 9) == 14);
    EXPECT(!lcl_program_create(context, source, NULL, 0) && failed_with(LCL_INVALID, "${T}"));
    lcl_scope_end(scope);
}

int main(int count, char **words) {
    static const Check checks[] = {{"expressions", expressions},
                                   {"functions", functions},
                                   {"loops", loops},
                                   {"programs", programs},
                                   {0}};
    return run_check(checks, count, words);
}
