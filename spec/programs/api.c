/* Checks of the C API. */
#include "checks.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 200 };

static void check_scopes(lcl_context *context) {
    lcl_scope outer = lcl_scope_begin();
    lcl_array *kept = lcl_keep(counting(context, LENGTH));
    uint64_t one_array = lcl_array_bytes(context);

    lcl_scope inner = lcl_scope_begin();
    lcl_release(counting(context, LENGTH));
    EXPECT(lcl_array_bytes(context) == one_array);
    counting(context, LENGTH);
    lcl_array *returned = lcl_scope_return(inner, counting(context, LENGTH));
    EXPECT(lcl_array_bytes(context) == 2 * one_array);
    EXPECT(element(returned, 7) == 7);

    lcl_scope_begin(); /* left open, for the outer one to end */
    counting(context, LENGTH);
    lcl_scope_end(outer);
    EXPECT(lcl_array_bytes(context) == one_array);
    EXPECT(element(kept, -1) == LENGTH - 1);
    lcl_release(kept);
}

static void check_lifetimes(lcl_context *context) {
    lcl_context *other = lcl_context_create(NULL);
    lcl_array *base = counting(other, 10), *view = lcl_slice(base, 0, 9, -1, -1);
    lcl_array *doubled = lcl_add(base, base);
    lcl_release(base);
    lcl_context_release(other);
    EXPECT(element(view, 0) == 9 && element(doubled, 4) == 8);
    lcl_array *moved = lcl_to(doubled, context);
    lcl_release(view);
    lcl_release(doubled);
    EXPECT(element(moved, 4) == 8);
    lcl_release(moved);
}

static void check_null_arrays(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *x = counting(context, 3), *bad = lcl_add(x, counting(context, 4));
    const lcl_array *pair[] = {x, bad};
    const int64_t one[] = {1};
    const lcl_value zero = {0};
    EXPECT(!lcl_sum(lcl_sin(lcl_mul(bad, lcl_real(2))), NULL) && !lcl_where(x, x, bad));
    EXPECT(!lcl_cumsum(bad, 0, 0) && !lcl_diff(bad, 0) && !lcl_dot(x, bad));
    EXPECT(!lcl_reduce(x, LCL_ADD, bad, NULL) && !lcl_scan(x, LCL_ADD, bad, 0, 0));
    EXPECT(!lcl_reshape(bad, 1, one) && !lcl_transpose(bad, NULL) && !lcl_flip(bad, 0));
    EXPECT(!lcl_slice(bad, 0, 0, 1, 1) && !lcl_select(bad, 0, 0) && !lcl_squeeze(bad, 0));
    EXPECT(!lcl_roll(bad, 1, 0) && !lcl_pad(bad, one, one, LCL_PAD_EDGE, zero));
    EXPECT(!lcl_tile(bad, 1, one) && !lcl_repeat(x, bad, 0) && !lcl_concat(pair, 2, 0));
    EXPECT(!lcl_take(x, bad, 0, 0) && !lcl_take_along_axis(bad, x, 0, 0));
    EXPECT(!lcl_isclose(x, bad, 0, 0) && !lcl_isclose(bad, x, 0, 0) && !lcl_to(bad, context));
    EXPECT(!lcl_to_string(bad) && !lcl_explain(&bad, 1) && !lcl_keep(bad) && !lcl_copy(bad));
    EXPECT(lcl_eval(&bad, 1) == LCL_INVALID && lcl_read(bad, NULL, 0) == LCL_INVALID);
    EXPECT(lcl_assign(x, bad) == LCL_INVALID && lcl_set(bad, one, zero) == LCL_INVALID);
    EXPECT(lcl_save("unwritten.npy", bad) == LCL_INVALID);
    EXPECT(strcmp(lcl_error(), "add: shapes (3) and (4) don't broadcast") == 0);
    EXPECT(lcl_scatter(x, bad, x, 0) == LCL_INVALID && failed_with(LCL_INVALID, "broadcast"));
    lcl_scope_end(scope);
}

static void check_null_context(lcl_context *context) {
    lcl_context *none = lcl_context_create(&(lcl_context_options){.device = "no such device"});
    lcl_array *x = counting(context, 3);
    lcl_generator generator = {0};
    EXPECT(!none && !counting(none, 3) && !lcl_eye(none, 2, LCL_INT8) && !lcl_to(x, none));
    EXPECT(!lcl_zeros(none, LCL_BOOL, 0, NULL) && !lcl_load(none, "unread.npy"));
    EXPECT(!lcl_random(none, &generator, LCL_NORMAL, LCL_FLOAT32, 0, NULL));
    EXPECT(lcl_sync(none) == LCL_INVALID && failed_with(LCL_INVALID, "no such device"));
    lcl_release(x);
}

static void check_positions(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *x = counting(context, 5), *part = lcl_slice(x, 0, 1, 3, 1);
    int64_t values[2];
    lcl_value value;
    EXPECT(lcl_read(part, values, sizeof values) == LCL_OK && values[0] == 1 && values[1] == 2);
    EXPECT(lcl_item(lcl_argmax(x, NULL), &value) == LCL_OK && value.as.integer == 4);
    EXPECT(element(lcl_take(x, part, 0, 0), 0) == 1 && element(lcl_take(x, part, 0, 1), 0) == 0);
    EXPECT(lcl_get(x, (int64_t[]){5}, &value) == LCL_OUT_OF_RANGE);
    EXPECT(!lcl_slice(x, 0, 0, 6, 1) && failed_with(LCL_OUT_OF_RANGE, "length 5"));
    EXPECT(lcl_read(x, values, sizeof values) == LCL_INVALID);
    lcl_generator generator = {0};
    EXPECT(!lcl_random(context, &generator, LCL_EXPONENTIAL + 1, LCL_FLOAT32, 0, NULL));
    lcl_scope_end(scope);
}

typedef struct {
    pthread_t thread;
    int64_t number;
    lcl_array *input, *counters;
} Worker;

static void work_once(const Worker *worker, int64_t round) {
    lcl_array *scaled = lcl_mul(worker->input, lcl_integer(worker->number + round));
    EXPECT(element(scaled, -1) == (LENGTH - 1) * (worker->number + round));
    lcl_array *counter = lcl_select(worker->counters, 0, worker->number);
    EXPECT(lcl_assign(counter, lcl_add(counter, lcl_integer(1))) == LCL_OK);

    char own[32];
    snprintf(own, sizeof own, "axis %d ", (int)worker->number + 1);
    EXPECT(!lcl_flip(scaled, (int)worker->number + 1) && failed_with(LCL_INVALID, own));
}

static void *work(void *worker) {
    for (int64_t round = 0; round < ROUNDS; round++) {
        lcl_scope scope = lcl_scope_begin();
        work_once(worker, round);
        lcl_scope_end(scope);
    }
    return NULL;
}

static void check_threads(lcl_context *context) {
    lcl_scope scope = lcl_scope_begin();
    lcl_array *input = counting(context, LENGTH), *counters = counting(context, THREADS);
    Worker workers[THREADS];
    for (int n = 0; n < THREADS; n++) {
        workers[n] = (Worker){.number = n, .input = input, .counters = counters};
        EXPECT(pthread_create(&workers[n].thread, NULL, work, &workers[n]) == 0);
    }
    for (int n = 0; n < THREADS; n++) pthread_join(workers[n].thread, NULL);
    for (int n = 0; n < THREADS; n++) EXPECT(element(counters, n) == n + ROUNDS);
    EXPECT(lcl_error_status() == LCL_OK); /* the workers' failures were their own */
    lcl_scope_end(scope);
}

int main(int count, char **words) {
    static const Check checks[] = {{"scopes", check_scopes},
                                   {"lifetimes", check_lifetimes},
                                   {"null_arrays", check_null_arrays},
                                   {"null_context", check_null_context},
                                   {"positions", check_positions},
                                   {"threads", check_threads},
                                   {0}};
    return run_check(checks, count, words);
}
