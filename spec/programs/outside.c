/* Memory and queues that a C caller owns. */
#include "checks.h"

#include <luacl_opencl.h>

enum { LARGE = 100000, SMALL_LIMIT = 256 << 10 };

static int64_t total_of(const lcl_array *array) { return element(lcl_sum(array, NULL), 0); }

static int64_t *counted(int64_t length) {
    int64_t *data = malloc((size_t)length * sizeof *data);
    for (int64_t n = 0; n < length; n++) data[n] = n;
    return data;
}

static void check_wrapping(lcl_context *context, int64_t length) {
    lcl_scope scope = lcl_scope_begin();
    int64_t *data = counted(length), sum = length * (length - 1) / 2;
    lcl_array *wrapped = lcl_wrap(context, data, LCL_INT64, 1, &length),
              *before = lcl_copy(wrapped);
    EXPECT(total_of(wrapped) == sum);
    EXPECT(lcl_host_begin(wrapped, true) == LCL_OK);
    data[0] = 1000;
    EXPECT(lcl_host_end(wrapped) == LCL_OK);
    EXPECT(total_of(wrapped) == sum + 1000 && total_of(before) == sum);

    EXPECT(lcl_assign(wrapped, lcl_add(wrapped, wrapped)) == LCL_OK);
    EXPECT(lcl_host_begin(wrapped, false) == LCL_OK);
    EXPECT(data[0] == 2000 && data[length - 1] == 2 * (length - 1));
    EXPECT(lcl_host_end(wrapped) == LCL_OK);

    EXPECT(lcl_detach(wrapped) == LCL_OK);
    free(data);
    EXPECT(total_of(wrapped) == 2 * sum + 2000);
    EXPECT(lcl_host_begin(wrapped, false) == LCL_INVALID && failed_with(LCL_INVALID, "lcl_wrap"));
    lcl_scope_end(scope);
}

static void wrapped(lcl_context *context) {
    check_wrapping(context, LENGTH);
    lcl_context *small = lcl_context_create(&(lcl_context_options){.memory_limit = SMALL_LIMIT});
    check_wrapping(small, LARGE);
    EXPECT(lcl_stats(small).peak_device_bytes <= SMALL_LIMIT);
    lcl_context_release(small);
}

static void released(lcl_context *context) {
    int64_t *data = counted(LENGTH);
    lcl_scope scope = lcl_scope_begin();
    lcl_array *array = lcl_wrap(context, data, LCL_INT64, 1, (int64_t[]){LENGTH});
    EXPECT(lcl_assign(array, lcl_integer(7)) == LCL_OK);
    EXPECT(lcl_set(array, (int64_t[]){1}, (lcl_value){LCL_KIND_SIGNED, {.integer = 8}}) == LCL_OK);
    EXPECT(!lcl_wrap(context, (char *)data + 1, LCL_INT64, 0, NULL));
    lcl_scope_end(scope);
    EXPECT(data[0] == 7 && data[1] == 8 && data[LENGTH - 1] == 7);
    free(data);
}

static void shared(lcl_context *context) {
    int64_t *data = counted(LARGE);
    lcl_scope scope = lcl_scope_begin();
    EXPECT(total_of(lcl_wrap(context, data, LCL_INT64, 1, (int64_t[]){LARGE})) > 0);
    lcl_scope_end(scope);
    free(data);
    EXPECT(lcl_stats(context).uploaded == 0 && lcl_stats(context).peak_device_bytes < LARGE);
}

/* Each round, one stream's buffers are free to be taken while the other still has work on them. */
static void streams(lcl_context *context) {
    lcl_stream *both[] = {lcl_stream_create(context), lcl_stream_create(context)};
    int64_t *data = counted(LARGE), results[20];
    lcl_scope scope = lcl_scope_begin();
    lcl_array *array = lcl_zeros(context, LCL_INT64, 1, (int64_t[]){LARGE});
    lcl_stream_use(both[0]);
    EXPECT(lcl_write_async(array, data, LARGE * sizeof *data) == LCL_OK);
    for (int round = 0; round < 20; round++) {
        lcl_scope inner = lcl_scope_begin();
        EXPECT(lcl_stream_use(both[1 - round % 2]) == both[round % 2]);
        EXPECT(lcl_assign(array, lcl_add(array, lcl_integer(1))) == LCL_OK);
        EXPECT(lcl_read_async(lcl_sum(array, NULL), &results[round], sizeof *results) == LCL_OK);
        lcl_scope_end(inner);
    }
    lcl_event event;
    EXPECT(lcl_stream_mark(both[1], &event) == LCL_OK &&
           lcl_stream_follow(both[0], event) == LCL_OK);
    EXPECT(lcl_stream_wait(both[0]) == LCL_OK && lcl_event_done(event));
    for (int64_t round = 0; round < 20; round++)
        EXPECT(results[round] == (int64_t)LARGE * (LARGE - 1) / 2 + (round + 1) * LARGE);
    EXPECT(lcl_write_async(array, data, 8) == LCL_INVALID);
    lcl_scope_end(scope);
    for (int n = 0; n < 2; n++) lcl_stream_release(both[n]);
    free(data);
}

static int64_t first_in(lcl_context *context, cl_mem memory) {
    int64_t first = -1;
    clEnqueueReadBuffer(lcl_opencl_queue(context), memory, CL_TRUE, 0, 8, &first, 0, NULL, NULL);
    return first;
}

static void exported(lcl_context *unused) {
    (void)unused;
    lcl_context *context = lcl_context_create(&(lcl_context_options){.memory_limit = SMALL_LIMIT});
    lcl_scope scope = lcl_scope_begin();
    lcl_array *array = counting(context, LENGTH);
    cl_mem memory = lcl_opencl_export(array);
    EXPECT(lcl_assign(array, lcl_add(array, lcl_integer(5))) == LCL_OK);
    for (int n = 0; n < 50; n++) counting(context, LENGTH);
    EXPECT(lcl_stats(context).host_bytes > 0 && first_in(context, memory) == 5);
    EXPECT(lcl_opencl_release(array) == LCL_INVALID);
    lcl_scope_end(scope);

    scope = lcl_scope_begin();
    counting(context, LENGTH);
    EXPECT(first_in(context, memory) == 5);
    EXPECT(!lcl_opencl_adopt(context, memory, LCL_INT64, 1, (int64_t[]){LARGE}));
    EXPECT(element(lcl_opencl_adopt(context, memory, LCL_INT64, 1, (int64_t[]){LENGTH}), 1) == 6);
    lcl_scope_end(scope);
    clReleaseMemObject(memory);
    lcl_context_release(context);
}

static void events(lcl_context *context) {
    cl_event gate = clCreateUserEvent(lcl_opencl_context(context), NULL);
    EXPECT(lcl_opencl_follow(context, gate) == LCL_OK);
    cl_event after = lcl_opencl_mark(context);
    cl_int state;
    clGetEventInfo(after, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    EXPECT(state != CL_COMPLETE);
    clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT(clWaitForEvents(1, &after) == CL_SUCCESS);
    clReleaseEvent(after);
    clReleaseEvent(gate);
}

static bool stop_half_way(void *reported, const char *name, double fraction) {
    (void)name;
    *(double *)reported = fraction;
    return fraction < 0.5;
}

static void watched(lcl_context *unused) {
    (void)unused;
    double reported = 0;
    lcl_context *context = lcl_context_create(&(lcl_context_options){.memory_limit = SMALL_LIMIT});
    lcl_scope scope = lcl_scope_begin();
    lcl_array *zeros = lcl_zeros(context, LCL_INT64, 1, (int64_t[]){LARGE});
    const lcl_watcher watcher = {stop_half_way, .data = &reported};
    lcl_watch(&watcher);
    EXPECT(lcl_eval(&zeros, 1) == LCL_INTERRUPTED && reported == 1);
    EXPECT(lcl_watch(NULL) == &watcher && lcl_array_bytes(context) == 0);
    EXPECT(lcl_eval(&zeros, 1) == LCL_OK && total_of(zeros) == 0);
    lcl_scope_end(scope);
    lcl_context_release(context);
}

int main(int count, char **words) {
    static const Check checks[] = {
        {"wrapped", wrapped},   {"released", released}, {"shared", shared},   {"streams", streams},
        {"exported", exported}, {"events", events},     {"watched", watched}, {0}};
    return run_check(checks, count, words);
}
