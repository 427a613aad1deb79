/* For a program of checks, which runs the one that its argument names and prints "ok". */
#ifndef CHECKS_H
#define CHECKS_H

#include <luacl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 1000 };

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static inline void expect(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s (latest error: %s)\n", line, condition, lcl_error());
    abort();
}

static inline bool failed_with(lcl_status status, const char *text) {
    return lcl_error_status() == status && strstr(lcl_error(), text);
}

/* 0, 1, 2, ... in device memory. */
static inline lcl_array *counting(lcl_context *context, int64_t length) {
    int64_t values[LENGTH];
    for (int64_t n = 0; n < length; n++) values[n] = n;
    return lcl_from_data(context, values, LCL_INT64, 1, &length);
}

static inline int64_t element(const lcl_array *array, int64_t index) {
    lcl_value value = {0};
    EXPECT(lcl_get(array, &index, &value) == LCL_OK);
    return value.as.integer;
}

typedef struct {
    const char *name;
    void (*run)(lcl_context *context);
} Check;

/* `checks` ends with a row that has no name. A check must leave no array behind. */
static inline int run_check(const Check *checks, int count, char **words) {
    lcl_context *context = lcl_context_create(NULL);
    EXPECT(count == 2 && context);
    while (checks->name && strcmp(checks->name, words[1]) != 0) checks++;
    EXPECT(checks->name);
    checks->run(context);
    EXPECT(lcl_array_bytes(context) == 0);
    lcl_context_release(context);
    return puts("ok") < 0;
}

#endif
