/* A string that grows. A failure to grow is reported once, by lcx_text_finish. */
#ifndef LCX_TEXT_H
#define LCX_TEXT_H

#include "base/error.h"

/* Starts as all zeros. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} Text;

void lcx_text_add(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The string, which the caller frees, or NULL if memory ran out. */
char *lcx_text_finish(Text *text);

#endif
