/* Transfers, and arrays beyond a buffer or the memory limit. Every result is checked.
 *   streaming [SCALE]    the sizes are for a device with 80 GB, times SCALE */
#include <luacl.h>

#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s failed: %s\n", what, lcl_error());
    exit(EXIT_FAILURE);
}

static uint64_t item(const lcl_array *array) {
    lcl_value value = {0};
    require(lcl_item(array, &value) == LCL_OK, "item");
    return value.as.natural;
}

static lcl_array *evaluated(lcl_array *array) {
    require(lcl_eval(&array, 1) == LCL_OK && lcl_sync(lcl_context_of(array)) == LCL_OK, "eval");
    return array;
}

static void report(const char *name, int64_t count, double seconds) {
    double gigabytes = 4e-9 * (double)count;
    printf("%-28s %6.2f GB %10.1f ms %8.1f GB/s\n", name, gigabytes, 1e3 * seconds,
           gigabytes / seconds);
    fflush(stdout);
}

/* Reports the fastest of some runs of `statement`, each in a scope. */
#define TIME(name, count, runs, statement)                                    \
    do {                                                                      \
        double fastest = 1e9;                                                 \
        for (int run = 0; run < (runs); run++) {                              \
            lcl_scope each = lcl_scope_begin();                               \
            double start = lcl_clock();                                       \
            statement;                                                        \
            if (lcl_clock() - start < fastest) fastest = lcl_clock() - start; \
            lcl_scope_end(each);                                              \
        }                                                                     \
        report(name, count, fastest);                                         \
    } while (0)

static uint32_t key_at(int64_t n) { return (uint32_t)n * 2654435761u; }

static void time_transfers(lcl_context *context, uint32_t *data, int64_t count) {
    lcl_array *sent = lcl_from_data(context, data, LCL_UINT32, 1, &count);
    TIME("upload", count, 5, evaluated(lcl_from_data(context, data, LCL_UINT32, 1, &count)));
    TIME("download", count, 5, require(lcl_read(sent, data, 4 * (size_t)count) == LCL_OK, "read"));
    lcl_release(sent);
}

static void time_resident(lcl_context *context, int64_t count) {
    lcl_scope scope = lcl_scope_begin();
    lcl_value three = {LCL_KIND_SIGNED, {.integer = 3}};
    lcl_array *array = evaluated(lcl_full(context, three, LCL_UINT32, 1, &count));
    uint64_t sent = lcl_stats(context).uploaded;
    TIME("sum, on the device", count, 5,
         require(item(lcl_sum(array, NULL)) == 3 * (uint64_t)count, "sum"));
    require(lcl_stats(context).uploaded == sent && lcl_stats(context).host_bytes == 0, "residency");
    lcl_scope_end(scope);
}

static uint64_t sum_of_squares(const lcl_array *keys) {
    lcl_array *wide = lcl_astype(keys, LCL_UINT64);
    return item(lcl_sum(lcl_mul(wide, wide), NULL));
}

static void check_transform(const lcl_array *keys, uint64_t sum) {
    lcl_array *flipped;
    TIME("transform, streamed", lcl_size(keys), 1,
         flipped = lcl_keep(evaluated(lcl_bit_not(keys))));
    require(item(lcl_sum(flipped, NULL)) == (uint64_t)lcl_size(keys) * UINT32_MAX - sum,
            "transform");
    lcl_release(flipped);
}

/* The differences of a running sum are its elements, also when it wraps round. */
static void check_scan(const lcl_array *keys) {
    lcl_array *sums;
    TIME("scan, streamed", lcl_size(keys), 1,
         sums = lcl_keep(evaluated(lcl_astype(lcl_cumsum(keys, 0, 0), LCL_UINT32))));
    lcl_scope scope = lcl_scope_begin();
    lcl_array *later = lcl_slice(keys, 0, 1, lcl_size(keys), 1);
    require(item(lcl_all(lcl_eq(lcl_diff(sums, 0), later), NULL)), "scan");
    lcl_scope_end(scope);
    lcl_release(sums);
}

static void check_sort(const lcl_array *keys, uint64_t sum) {
    lcl_array *sorted;
    TIME("sort, streamed", lcl_size(keys), 1,
         sorted = lcl_keep(evaluated(lcl_sort(keys, 0, false))));
    require(item(lcl_is_sorted(sorted, 0, false)) && item(lcl_sum(sorted, NULL)) == sum &&
                sum_of_squares(sorted) == sum_of_squares(keys),
            "sort");
    lcl_release(sorted);
}

static void time_streamed(uint32_t *data, int64_t count, uint64_t sum, uint64_t limit) {
    lcl_context *context = lcl_context_create(&(lcl_context_options){.memory_limit = limit});
    lcl_scope scope = lcl_scope_begin();
    lcl_array *keys = lcl_wrap(context, data, LCL_UINT32, 1, &count);
    TIME("sum, streamed", count, 2, require(item(lcl_sum(keys, NULL)) == sum, "streamed sum"));
    check_transform(keys, sum);
    check_scan(keys);
    check_sort(keys, sum);
    require(lcl_stats(context).peak_device_bytes <= limit, "the limit");
    lcl_scope_end(scope);
    lcl_context_release(context);
}

int main(int argument_count, char **words) {
    double scale = argument_count > 1 ? strtod(words[1], NULL) : 1;
    int64_t count = (int64_t)(6e9 * scale);
    lcl_context *context = lcl_context_create(NULL);
    uint32_t *data = malloc(4 * (size_t)count);
    require(context && data, "starting");
    uint64_t sum = 0;
    for (int64_t n = 0; n < count; n++) sum += data[n] = key_at(n);
    puts(lcl_context_device(context)->name);
    time_transfers(context, data, count / 24);
    time_resident(context, count / 4 * 5);
    lcl_context_release(context);
    time_streamed(data, count, sum, (uint64_t)(2e9 * scale));
    free(data);
}
