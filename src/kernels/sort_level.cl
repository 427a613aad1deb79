/* One level of a sort splits each of a list of segments into bins. A segment is cut into chunks,
 * each of some `parts` of `span` keys. One kernel takes a chunk, and counts each part's keys by
 * bin. A running sum of the counts, by segment, bin and part, says where they go. The other kernel
 * takes a part, and moves them there. The host has the same structures. */

#define CELLS 4096
#define MAX_BINS 256

typedef struct {
    u64 low;
    u32 shift, multiplier;
    u32 start, size, bins, chunks;
    u32 first_chunk, first_bin, first_count, keys_before; /* sums over the earlier segments */
} Segment;

/* The first level's bins, which follow the segments in memory. A cell is a step of the range of
 * keys; it holds the first bin that it meets and, above that, how many more. */
typedef struct {
    u64 lows[MAX_BINS];
    u16 cells[CELLS];
} Splitters;

typedef struct {
    Segment segment;
    u32 first, end;    /* of one part, or a whole chunk */
    u32 count, stride; /* where its count of the first bin is, and how much further the next */
} Piece;

/* The work-group's chunk when COUNTING, and otherwise its part, which may be empty. */
INLINE Piece find_piece(GLOBAL const Segment *segments, u32 count, u32 span, u32 parts) {
    u32 chunk = COUNTING ? (u32)GROUP_ID : (u32)GROUP_ID / parts;
    for (u32 step; (step = count / 2) > 0; count -= step)
        if (segments[step].first_chunk <= chunk) segments += step;
    Segment segment = *segments;
    u32 part = (u32)GROUP_ID * (COUNTING ? parts : 1) - segment.first_chunk * parts;
    u32 first = part * span < segment.size ? part * span : segment.size,
        size = segment.size - first, most = COUNTING ? parts * span : span;
    first += segment.start;
    return (Piece){segment, first, first + (size < most ? size : most), segment.first_count + part,
                   segment.chunks * parts};
}

/* Later levels divide a segment's range evenly. */
INLINE u32 even_bin(const Segment *segment, Key order) {
    return (u32)((order - (Key)segment->low) >> segment->shift) * segment->multiplier >> 20;
}

INLINE u32 cell_of(const Segment *segment, NEARBY const Splitters *splitters, Key order) {
    Key low = (Key)segment->low, step = ((order > low ? order : low) - low) >> segment->shift;
    return splitters->cells[step < CELLS ? (u32)step : CELLS - 1];
}

INLINE u32 bin_in_cell(NEARBY const Splitters *splitters, u32 cell, Key order) {
    u32 bin = cell & 255;
    for (u32 more = cell >> 8, step; (step = (more + 1) / 2) > 0; more -= step)
        if (order >= (Key)splitters->lows[bin + step]) bin += step;
    return bin;
}

/* Where a part's keys of one bin go. */
INLINE u32 find_cursor(const Piece *part, u32 bin, GLOBAL const u32 *sums) {
    u32 count = part->count + bin * part->stride;
    return (count ? sums[count - 1] : 0) - part->segment.keys_before + part->segment.start;
}

/* `extents` has each chunk's least and greatest order. The bins' starts follow them in memory. */
#define LEVEL_PARAMETERS                                                               \
    PARAMETERS, GLOBAL Key *from_keys, GLOBAL Payload *from_payloads, u64 flip,        \
        GLOBAL const Segment *segments, u64 segment_count, u64 span, u64 parts,        \
        GLOBAL u32 *counts, GLOBAL u64 *extents, u64 chunk_count, GLOBAL Key *to_keys, \
        GLOBAL Payload *to_payloads
#define LEVEL_PIECE find_piece(segments, segment_count, span, parts)
#define LEVEL_SPLITTERS ((GLOBAL const Splitters *)(segments + segment_count))
