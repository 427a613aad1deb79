#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local struct {
    lcl_status status;
    char message[2048];
} latest;

const char *lcl_error(void) { return latest.message; }

lcl_status lcl_error_status(void) { return latest.status; }

static void record(lcl_status status, const char *format, va_list arguments) {
    char message[sizeof latest.message]; /* an argument may be the old message */
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(latest.message, message, strlen(message) + 1);
    latest.status = status;
}

lcl_status lcx_fail(lcl_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(status, format, arguments);
    va_end(arguments);
    return status;
}

lcl_status lcl_set_error(lcl_status status, const char *message) {
    return lcx_fail(status, "%s", message);
}

void *lcx_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(LCL_INVALID, format, arguments);
    va_end(arguments);
    return NULL;
}

lcl_status lcx_blame(const char *subject) {
    return lcx_fail(latest.status, "%s: %s", subject, latest.message);
}

static void *checked(void *memory, size_t bytes) {
    if (!memory) lcx_fail(LCL_OUT_OF_MEMORY, "out of host memory: %zu bytes were needed", bytes);
    return memory;
}

void *lcx_allocate(size_t bytes) { return checked(malloc(bytes ? bytes : 1), bytes); }

void *lcx_allocate_zeroed(size_t bytes) { return checked(calloc(bytes ? bytes : 1, 1), bytes); }
