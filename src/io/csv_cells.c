/* The words and marks that have a meaning in CSV. */
#include "base/integer.h"
#include "io/csv.h"

#include <ctype.h>
#include <strings.h>

static const char *const missing_words[] = {"",     "nan",  "-nan", "na",  "n/a",
                                            "#n/a", "<na>", "null", "none"};

/* In either case. Most cells differ in their first letter, and so need no call. */
static bool is_word(const char *cell, const char *word) {
    return (*cell | 0x20) == (*word | 0x20) && strcasecmp(cell, word) == 0;
}

static bool is_missing(const char *cell, const char *const *more) {
    for (int n = 0; more && more[n]; n++)
        if (strcmp(cell, more[n]) == 0) return true;
    for (int n = 0; n < COUNT_OF(missing_words); n++)
        if (is_word(cell, missing_words[n])) return true;
    return false;
}

int lcx_csv_read_word(const char *cell, const char *const *missing, CellValue *value) {
    value->integer = is_word(cell, "true");
    if (value->integer || is_word(cell, "false")) return CELL_BOOLEAN;
    value->text = (char *)cell;
    return is_missing(cell, missing) ? CELL_MISSING : CELL_TEXT;
}

bool lcx_csv_is_formula(const char *text) {
    Number number;
    text += strspn(text, "' \t\r\n");
    return *text && strchr("=+-@", *text) && text[1] && !lcx_parse_number(text, '.', &number);
}

lcl_status lcx_csv_check_marks(char separator, char decimal) {
    if (separator && ((unsigned char)separator > 127 || isalnum((unsigned char)separator) ||
                      strchr("\"\r\n.+-", separator)))
        return lcx_fail(LCL_INVALID, "the separator can't be a quote, a line end or in a number");
    if (decimal && decimal != '.' && decimal != ',')
        return lcx_fail(LCL_INVALID, "the decimal mark must be '.' or ','");
    return LCL_OK;
}
