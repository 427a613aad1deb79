/* A backtracking matcher. `at` is a place in the subject, and `item` one in the pattern. A function
 * that takes both gives the end of the whole match, or NULL. */
#include "embed/matcher.h"

#include <ctype.h>
#include <string.h>

#define MAX_DEPTH 200

static const char *match_rest(Matcher *matcher, const char *at, const char *item);

_Noreturn static void refuse(const Matcher *matcher, const char *problem) {
    luaL_error(matcher->L, "%s", problem);
    __builtin_unreachable();
}

/* Classes of characters */

/* The class that starts at `start`: a character, an escape or a set. */
static Span read_class(const Matcher *matcher, const char *start) {
    const char *end = matcher->pattern.end, *next = start + 1;
    if (*start == '%' && next++ == end) refuse(matcher, "malformed pattern (ends with '%')");
    if (*start != '[') return (Span){start, next};
    if (*next == '^') next++;
    do next += *next == '%' ? 2 : 1;
    while (next < end && *next != ']');
    if (next >= end) refuse(matcher, "malformed pattern (missing ']')");
    return (Span){start, next + 1};
}

static int is_zero(int character) { return character == 0; }

static bool escape_holds(unsigned char letter, unsigned char character) {
    static int (*const tests[UCHAR_MAX + 1])(int) = {
        ['a'] = isalpha, ['c'] = iscntrl,  ['d'] = isdigit, ['g'] = isgraph,
        ['l'] = islower, ['p'] = ispunct,  ['s'] = isspace, ['u'] = isupper,
        ['w'] = isalnum, ['x'] = isxdigit, ['z'] = is_zero};
    bool negated = letter >= 'A' && letter <= 'Z';
    int (*test)(int) = tests[negated ? letter - 'A' + 'a' : letter];
    return test ? (test(character) != 0) != negated : letter == character;
}

static bool set_holds(Span set, unsigned char character) {
    const unsigned char *member = (const unsigned char *)set.start + 1,
                        *end = (const unsigned char *)set.end - 1;
    bool negated = *member == '^', found = false;
    for (member += negated; member < end && !found; member++) {
        if (*member == '%') {
            found = escape_holds(*++member, character);
        } else if (member[1] == '-' && member + 2 < end) {
            found = member[0] <= character && character <= member[2];
            member += 2;
        } else {
            found = *member == character;
        }
    }
    return found != negated;
}

static bool class_holds(Matcher *matcher, Span class, const char *at) {
    spend_steps(matcher, span_length(class));
    if (at == matcher->subject.end) return false;
    if (*class.start == '%') return escape_holds(class.start[1], *at);
    if (*class.start == '[') return set_holds(class, *at);
    return *class.start == '.' || *class.start == *at;
}

/* Items that match in just one way. Each gives the end of its own text, or NULL. */

static const char *skip_balanced(Matcher *matcher, const char *at, const char *pair) {
    if (pair + 2 > matcher->pattern.end)
        refuse(matcher, "malformed pattern (missing arguments to '%b')");
    if (at == matcher->subject.end || *at != pair[0]) return NULL;
    for (size_t open = 1; ++at < matcher->subject.end; spend_steps(matcher, 1)) {
        if (*at != pair[1]) open += *at == pair[0];
        else if (--open == 0) return at + 1;
    }
    return NULL;
}

static const char *skip_frontier(Matcher *matcher, const char *at, Span set) {
    spend_steps(matcher, span_length(set));
    bool before = set_holds(set, at > matcher->subject.start ? at[-1] : '\0');
    return !before && set_holds(set, at < matcher->subject.end ? *at : '\0') ? at : NULL;
}

static const char *skip_captured(Matcher *matcher, const char *at, int number) {
    if (number < 1 || number > matcher->capture_count ||
        matcher->captures[number - 1].state == CAPTURE_OPEN)
        refuse(matcher, lua_pushfstring(matcher->L, "invalid capture index %%%d", number));
    const Capture *capture = &matcher->captures[number - 1];
    size_t length = span_length(capture->text);
    spend_steps(matcher, length + 1);
    bool same = capture->state == CAPTURE_CLOSED && (size_t)(matcher->subject.end - at) >= length &&
                memcmp(at, capture->text.start, length) == 0;
    return same ? at + length : NULL;
}

/* If `*item` is %b, %f or a capture's number, moves it and `*at` on. */
static bool skip_special(Matcher *matcher, const char **at, const char **item) {
    if (**item != '%') return false;
    char letter = (*item)[1];
    const char *argument = *item + 2;
    if (letter == 'b') {
        *at = skip_balanced(matcher, *at, argument);
        *item = argument + 2;
    } else if (letter == 'f') {
        if (*argument != '[') refuse(matcher, "missing '[' after '%f' in pattern");
        Span set = read_class(matcher, argument);
        *at = skip_frontier(matcher, *at, set);
        *item = set.end;
    } else if (letter >= '0' && letter <= '9') {
        *at = skip_captured(matcher, *at, letter - '0');
        *item = argument;
    } else {
        return false;
    }
    return true;
}

/* Items that may have to be undone */

static const char *match_opening(Matcher *matcher, const char *at, const char *item) {
    if (matcher->capture_count == MAX_CAPTURES) refuse(matcher, "too many captures");
    bool is_position = item[1] == ')';
    matcher->captures[matcher->capture_count++] =
        (Capture){is_position ? CAPTURE_POSITION : CAPTURE_OPEN, {at, at}};
    const char *end = match_rest(matcher, at, item + 1 + is_position);
    if (!end) matcher->capture_count--;
    return end;
}

static const char *match_closing(Matcher *matcher, const char *at, const char *item) {
    int last = matcher->capture_count - 1;
    while (last >= 0 && matcher->captures[last].state != CAPTURE_OPEN) last--;
    if (last < 0) refuse(matcher, "invalid pattern capture");
    Capture *capture = &matcher->captures[last];
    *capture = (Capture){CAPTURE_CLOSED, {capture->text.start, at}};
    const char *end = match_rest(matcher, at, item + 1);
    if (!end) capture->state = CAPTURE_OPEN;
    return end;
}

/* The character at `at` is in the class, and the sign after the class says how it repeats. */
static const char *match_repeated(Matcher *matcher, const char *at, Span class) {
    const char sign = *class.end, *rest = class.end + 1, *end;
    if (sign == '-') {
        while (!(end = match_rest(matcher, at, rest)) && class_holds(matcher, class, at)) at++;
        return end;
    }
    const char *shortest = at + (sign == '+');
    do at++;
    while (sign != '?' && class_holds(matcher, class, at));
    while (!(end = match_rest(matcher, at, rest)) && at > shortest) at--;
    return end;
}

static const char *match_items(Matcher *matcher, const char *at, const char *item) {
    while (at && item < matcher->pattern.end) {
        if (*item == '(') return match_opening(matcher, at, item);
        if (*item == ')') return match_closing(matcher, at, item);
        if (*item == '$' && item + 1 == matcher->pattern.end)
            return at == matcher->subject.end ? at : NULL;
        if (skip_special(matcher, &at, &item)) continue;
        Span class = read_class(matcher, item);
        bool optional = *class.end == '*' || *class.end == '?' || *class.end == '-';
        if (!class_holds(matcher, class, at)) {
            if (!optional) return NULL;
            item = class.end + 1;
        } else if (optional || *class.end == '+') {
            return match_repeated(matcher, at, class);
        } else {
            at++;
            item = class.end;
        }
    }
    return at;
}

static const char *match_rest(Matcher *matcher, const char *at, const char *item) {
    if (++matcher->depth > MAX_DEPTH) refuse(matcher, "pattern too complex");
    spend_steps(matcher, 1);
    const char *end = match_items(matcher, at, item);
    matcher->depth--;
    return end;
}

const char *lcx_match_at(Matcher *matcher, const char *at) {
    matcher->depth = matcher->capture_count = 0;
    return match_rest(matcher, at, matcher->pattern.start);
}
