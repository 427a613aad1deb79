/* Names in users' text. Unlike <ctype.h>, these don't follow the locale. */
#ifndef LCX_WORDS_H
#define LCX_WORDS_H

#include <stdbool.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
#define SPACES " \t\n\r\f\v"

static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

/* Whether the byte continues a UTF-8 character. */
static inline bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

static inline int word_length(const char *at) { return (int)strspn(at, WORD_CHARACTERS); }

/* Whether the `length` bytes at `at` are all of `word`. */
static inline bool is_word(const char *at, int length, const char *word) {
    return strncmp(at, word, (size_t)length) == 0 && !word[length];
}

static inline bool is_identifier(const char *text) {
    return text && *text && !is_digit(*text) && !text[word_length(text)];
}

/* Past spaces and C's comments. */
static inline const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, SPACES);
        const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (end) at = end + 2;
        else if (strncmp(at, "//", 2) == 0) at += strcspn(at, "\n");
        else return at;
    }
}

/* Whether `word` stands in the text, other than as part of a longer one. */
static inline bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !strchr(WORD_CHARACTERS, at[-1])) && is_word(at, word_length(at), word))
            return true;
    return false;
}

#endif
