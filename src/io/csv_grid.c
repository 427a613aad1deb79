/* Splitting CSV into cells with libcsv, a piece of the text on each thread. */
#include "base/integer.h"
#include "base/workers.h"
#include "io/csv.h"

#include <csv.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#define PIECE_BYTES (256 << 10)

typedef struct {
    char *start, *end;
    char separator;
    Grid grid; /* its lines count from 0 */
    int64_t capacity;
    char *out; /* never passes the parser, since a cell is no longer than its text */
    Row row;
    uint32_t line;
    bool is_blank, follows_return, is_unclosed, failed;
} Piece;

/* libcsv gives NULL for an empty cell without quotes. */
static void add_cell(void *cell, size_t length, void *data) {
    Piece *piece = data;
    if (!cell && piece->separator == ' ') return;
    char *out = piece->out;
    uint32_t lines = 0;
    for (size_t n = 0; cell && n < length; n++) lines += (out[n] = ((const char *)cell)[n]) == '\n';
    out[length] = '\0';
    piece->line += lines;
    piece->is_blank &= !cell;
    piece->out += length + 1;
    if (piece->row.count < INT_MAX) piece->row.count++;
}

static bool make_room(Piece *piece) {
    if (piece->grid.count < piece->capacity) return true;
    int64_t capacity = 4 * piece->capacity + 256;
    Row *rows = realloc(piece->grid.rows, (size_t)capacity * sizeof *rows);
    piece->failed |= !rows;
    if (!rows) return false;
    piece->grid.rows = rows;
    piece->capacity = capacity;
    return true;
}

/* libcsv calls it for each half of a CRLF. */
static void end_row(int terminator, void *data) {
    Piece *piece = data;
    if (!piece->is_blank && make_room(piece)) piece->grid.rows[piece->grid.count++] = piece->row;
    piece->line += terminator != '\n' || !piece->follows_return || piece->row.count > 0;
    piece->follows_return = terminator == '\r';
    piece->row = (Row){piece->out, 0, piece->line};
    piece->is_blank = true;
}

static void parse(Piece *piece, size_t length) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)piece->separator);
    csv_set_blk_size(&parser, 1 << 16);
    piece->failed |= csv_parse(&parser, piece->start, length, add_cell, end_row, piece) != length;
    csv_set_opts(&parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL | CSV_STRICT | CSV_STRICT_FINI);
    piece->is_unclosed = csv_fini(&parser, add_cell, end_row, piece) != 0;
    csv_free(&parser);
}

/* With nothing to unquote or trim, the cells are in place already. */
static bool is_bare(const Piece *piece, size_t length) {
    return !memchr(piece->start, '"', length) && !memchr(piece->start, ' ', length) &&
           (piece->separator == '\t' || !memchr(piece->start, '\t', length));
}

/* Faster than parsing, since no branch depends on where a cell ends. */
static void end_cells(Piece *piece) {
    for (char *at = piece->start, separator = piece->separator; at < piece->end; at++) {
        int64_t separators = 0;
        for (; (unsigned char)*at > '\r' || (*at && *at != '\r' && *at != '\n'); at++) {
            bool ends = *at == separator;
            separators += ends;
            *at = (char)(*at & (ends - 1));
        }
        char terminator = *at;
        *at = '\0';
        piece->row.count = at > piece->out ? (int)smaller(separators + 1, INT_MAX) : 0;
        piece->is_blank = at - piece->out == separators;
        piece->out = at + 1;
        end_row(terminator, piece);
    }
}

/* The work is done on a copy, so that threads don't write to one cache line. */
static void split_piece(void *pieces, size_t number) {
    Piece piece = ((Piece *)pieces)[number];
    size_t length = (size_t)(piece.end - piece.start);
    piece.row.cells = piece.out = piece.start;
    piece.is_blank = true;
    if (is_bare(&piece, length)) end_cells(&piece);
    else parse(&piece, length);
    ((Piece *)pieces)[number] = piece;
}

static bool is_boundary(char byte, char separator) {
    return byte == separator || byte == '\n' || byte == '\r' || byte == '"' || byte == '\0';
}

/* From where on every line end is sure to end a row. That is the start, if each pair of quotes
 * stands at the edges of a cell or beside another, on one line; otherwise it is the last quote. */
static const char *first_safe_cut(const char *text, char separator) {
    for (const char *open, *at = text; (open = strchr(at, '"')); at++) {
        for (at = open + 1; *at && *at != '"' && *at != '\n';) at++;
        if (*at != '"' || !is_boundary(at[1], separator) ||
            (open > text && !is_boundary(open[-1], separator)))
            return strrchr(open, '"');
    }
    return text;
}

/* Returns the count of pieces. */
static size_t cut(char *text, size_t length, char separator, Piece *pieces) {
    size_t count = 0;
    const char *safe = first_safe_cut(text, separator);
    for (char *start = text, *end = text + length; start < end; start = pieces[count++].end) {
        char *from = start + larger(smaller(PIECE_BYTES, end - start), safe - start);
        char *line_end = memchr(from, '\n', (size_t)(end - from));
        pieces[count] = (Piece){start, line_end ? line_end + 1 : end, separator};
    }
    return count;
}

static lcl_status join(const Piece *pieces, size_t count, Grid *grid) {
    int64_t rows = 0, line = 1;
    for (size_t n = 0; n < count; n++) {
        if (pieces[n].failed) return lcx_fail(LCL_OUT_OF_MEMORY, "out of host memory");
        rows += pieces[n].grid.count;
    }
    if (!(grid->rows = lcx_allocate((size_t)rows * sizeof(Row)))) return lcx_failure();
    for (const Piece *piece = pieces; piece < pieces + count; line += piece++->line) {
        for (int64_t n = 0; n < piece->grid.count; n++) {
            grid->rows[grid->count] = piece->grid.rows[n];
            grid->rows[grid->count++].line += (uint32_t)line;
        }
        if (piece->is_unclosed)
            return lcx_fail(LCL_FILE_ERROR, "line %" PRId64 ": a quote is opened, and not closed",
                            line + piece->line);
    }
    return LCL_OK;
}

lcl_status lcx_csv_split(char *text, size_t length, char separator, Grid *grid) {
    *grid = (Grid){0};
    Piece *pieces = lcx_allocate((length / PIECE_BYTES + 1) * sizeof *pieces);
    if (!pieces) return lcx_failure();
    size_t count = cut(text, length, separator, pieces);
    lcx_parallel_for(count, split_piece, pieces);
    lcl_status status = join(pieces, count, grid);
    for (size_t n = 0; n < count; n++) free(pieces[n].grid.rows);
    free(pieces);
    return status;
}
