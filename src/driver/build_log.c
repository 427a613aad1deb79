#include "driver/build_log.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define PLACE "<kernel>:"
#define MARK "#line "

static void add_place(Text *text, const char *source, long wanted) {
    const char *name = PLACE;
    long marked = 1;
    for (long line = 1; line < wanted && source; line++, marked++) {
        if (strncmp(source, MARK, strlen(MARK)) == 0) {
            char *after;
            marked = strtol(source + strlen(MARK), &after, 10) - 1;
            if (strncmp(after, " \"", 2) == 0) name = after + 2;
        }
        if ((source = strchr(source, '\n'))) source++;
    }
    lcx_text_add(text, "%.*s:%ld", (int)strcspn(name, "\":\n"), name, marked);
}

char *lcx_follow_line_marks(const char *log, const char *source) {
    Text text = {0};
    for (const char *place; (place = strstr(log, PLACE));) {
        char *after;
        lcx_text_add(&text, "%.*s", (int)(place - log), log);
        add_place(&text, source, strtol(place + strlen(PLACE), &after, 10));
        log = after;
    }
    lcx_text_add(&text, "%s", log);
    return lcx_text_finish(&text);
}
