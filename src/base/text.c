#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool reserve(Text *text, size_t more) {
    if (text->failed) return false;
    if (text->length + more < text->capacity) return true;
    size_t capacity = 2 * (text->length + more) + 64;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void lcx_text_add(Text *text, const char *format, ...) {
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measuring);
    if (reserve(text, length)) {
        vsnprintf(text->data + text->length, length + 1, format, writing);
        text->length += length;
    }
    va_end(writing);
    va_end(measuring);
}

char *lcx_text_finish(Text *text) {
    if (reserve(text, 0)) {
        text->data[text->length] = '\0';
        return text->data;
    }
    free(text->data);
    lcx_fail(LCL_OUT_OF_MEMORY, "out of host memory");
    return NULL;
}
