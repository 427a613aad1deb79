/* Sorts batches of keys in host memory. With two streams, one batch is copied in or out while
 * another is sorted. Usage: two_streams [keys in a batch] */
#include <luacl.h>

#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 8 };

typedef struct {
    uint32_t *keys;
    int64_t count; /* in a batch */
    lcl_stream *streams[2];
    lcl_array *inputs[2];
} Pipeline;

static lcl_status send(const Pipeline *line, int batch, int side) {
    lcl_stream_use(line->streams[side]);
    return lcl_write_async(line->inputs[side], line->keys + batch * line->count,
                           (size_t)line->count * sizeof(uint32_t));
}

static lcl_status sort_and_fetch(const Pipeline *line, int batch, int side) {
    lcl_stream_use(line->streams[side]);
    lcl_array *sorted = lcl_sort(line->inputs[side], 0, false);
    lcl_status status = lcl_read_async(sorted, line->keys + batch * line->count,
                                       (size_t)line->count * sizeof(uint32_t));
    lcl_release(sorted);
    return status;
}

/* Each batch is sent before the last is sorted, which keeps this thread busy. */
static bool sort_batches(const Pipeline *line) {
    bool sound = send(line, 0, 0) == LCL_OK;
    for (int batch = 0; sound && batch < BATCHES; batch++)
        sound = (batch + 1 == BATCHES || send(line, batch + 1, (batch + 1) % 2) == LCL_OK) &&
                sort_and_fetch(line, batch, batch % 2) == LCL_OK;
    lcl_stream_use(NULL);
    return sound && lcl_stream_wait(line->streams[0]) == LCL_OK &&
           lcl_stream_wait(line->streams[1]) == LCL_OK;
}

static bool time_sorts(const Pipeline *line, const char *name) {
    int64_t total = BATCHES * line->count, disorder = 0;
    for (int64_t n = 0; n < total; n++) line->keys[n] = (uint32_t)n * 2654435761u;
    double start = lcl_clock();
    if (!sort_batches(line)) return false;
    double seconds = lcl_clock() - start;
    for (int64_t n = 1; n < total; n++)
        disorder += n % line->count != 0 && line->keys[n - 1] >= line->keys[n];
    if (name) printf("%s: %.1f ms, %d keys out of order\n", name, 1e3 * seconds, (int)disorder);
    return true;
}

int main(int count, char **words) {
    lcl_context *context = lcl_context_create(NULL);
    Pipeline two = {.count = count > 1 ? strtoll(words[1], NULL, 10) : 1 << 22};
    lcl_pinned *memory = lcl_pinned_create(context, (size_t)two.count * BATCHES * sizeof(uint32_t));
    lcl_scope scope = lcl_scope_begin();
    for (int side = 0; side < 2; side++) {
        two.streams[side] = lcl_stream_create(context);
        two.inputs[side] = lcl_zeros(context, LCL_UINT32, 1, &two.count);
    }
    two.keys = memory ? lcl_pinned_data(memory) : NULL;
    Pipeline one = two;
    one.streams[1] = one.streams[0];
    /* The first run builds the kernels. */
    bool sound = memory && time_sorts(&two, NULL) && time_sorts(&one, "one stream") &&
                 time_sorts(&two, "two streams");
    if (!sound) fprintf(stderr, "%s\n", lcl_error());
    lcl_scope_end(scope);
    for (int side = 0; side < 2; side++) lcl_stream_release(two.streams[side]);
    lcl_pinned_release(memory);
    lcl_context_release(context);
    return !sound;
}
