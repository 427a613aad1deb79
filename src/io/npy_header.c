#include "io/npy_header.h"

#include "graph/dtype.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char kinds[] = "biuf"; /* in the order of lcl_kind */

static lcl_status malformed(void) {
    return lcx_fail(LCL_FILE_ERROR, "the .npy header is malformed");
}

/* Each of these skips white space, and moves `*at` past what it accepts. */

static bool accept(const char **at, const char *token) {
    while (isspace((unsigned char)**at)) ++*at;
    if (strncmp(*at, token, strlen(token)) != 0) return false;
    *at += strlen(token);
    return true;
}

static bool accept_string(const char **at, char *text, size_t size) {
    if (!accept(at, "'") && !accept(at, "\"")) return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end || (size_t)(end - *at) >= size) return false;
    size_t length = 0;
    for (; *at < end; ++*at) text[length++] = isprint((unsigned char)**at) ? **at : '?';
    text[length] = '\0';
    ++*at;
    return true;
}

static const char *foreign_kind(char letter) {
    switch (letter) {
    case 'O': return "object";
    case 'S':
    case 'U': return "string";
    case 'V': return "structured";
    case 'M':
    case 'm': return "date or time";
    case 'c': return "complex";
    case 'f': return "half or extended float";
    default: return "unknown";
    }
}

static lcl_status parse_dtype(const char **at, NpyHeader *header) {
    char name[32] = "";
    if (accept(at, "["))
        return lcx_fail(LCL_FILE_ERROR,
                        "structured types are not supported; save each field as an array");
    if (!accept_string(at, name, sizeof name) || !name[0]) return malformed();
    const char *code = name + (strchr("<>|=", name[0]) != NULL),
               *kind = *code ? strchr(kinds, *code) : NULL;
    header->big_endian = name[0] == '>';
    header->dtype = kind && isdigit((unsigned char)code[1]) && !code[2]
                        ? lcx_dtype_find((lcl_kind)(kind - kinds), (size_t)(code[1] - '0'))
                        : LCL_DTYPE_COUNT;
    if (header->dtype != LCL_DTYPE_COUNT) return LCL_OK;
    return lcx_fail(LCL_FILE_ERROR, "the %s type '%s' is not supported", foreign_kind(*code), name);
}

static lcl_status parse_order(const char **at, NpyHeader *header) {
    header->fortran_order = accept(at, "True");
    return header->fortran_order || accept(at, "False") ? LCL_OK : malformed();
}

static lcl_status parse_shape(const char **at, NpyHeader *header) {
    int64_t shape[LCL_MAX_AXES];
    int ndim = 0;
    if (!accept(at, "(")) return malformed();
    for (bool more = true; !accept(at, ")"); more = accept(at, ",")) {
        if (!more || !isdigit((unsigned char)**at)) return malformed();
        char *end;
        int64_t length = strtoll(*at, &end, 10);
        if (ndim < LCL_MAX_AXES) shape[ndim] = length;
        ndim++;
        *at = end + (*end == 'L'); /* as Python 2 wrote them */
    }
    return lcx_layout_init(&header->layout, "the header", ndim, shape);
}

lcl_status lcx_npy_parse(const char *text, NpyHeader *header) {
    static const struct {
        const char *key;
        lcl_status (*parse)(const char **at, NpyHeader *header);
    } entries[] = {{"descr", parse_dtype}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    unsigned seen = 0;
    if (!accept(&text, "{")) return malformed();
    for (bool more = true; !accept(&text, "}"); more = accept(&text, ",")) {
        char key[16];
        if (!more || !accept_string(&text, key, sizeof key) || !accept(&text, ":"))
            return malformed();
        int n = 0;
        while (n < 3 && strcmp(key, entries[n].key) != 0) n++;
        if (n == 3) return malformed();
        TRY(entries[n].parse(&text, header));
        seen |= 1u << n;
    }
    return seen == 7 ? LCL_OK : malformed();
}

void lcx_npy_describe(Text *text, lcl_dtype dtype, const Layout *layout) {
    size_t size = lcl_dtype_size(dtype);
    lcx_text_add(text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                 size > 1 ? '<' : '|', kinds[lcl_dtype_kind(dtype)], size);
    for (int axis = 0; axis < layout->ndim; axis++)
        lcx_text_add(text, "%s%" PRId64, axis ? ", " : "", layout->shape[axis]);
    lcx_text_add(text, "%s), }", layout->ndim == 1 ? "," : "");
}
