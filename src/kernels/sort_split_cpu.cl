/* The two kernels of a level: COUNTING, and then moving each key to its bin. A chunk has one part.
 */

#define EACH_BATCH(batch)                                                                        \
    for (u32 next = chunk.first;                                                                 \
         next < chunk.end &&                                                                     \
         (fetch_batch(ARGUMENTS, from, (Key)flip, chunk.segment.start, next, chunk.end, &batch), \
          true);                                                                                 \
         next = batch.base + batch.end)

/* The bins' least orders, with room for a search to overshoot. */
typedef struct {
    Key each[2 * MAX_BINS];
} Lows;

INLINE void copy_lows(Lows *lows, const Segment *segment, GLOBAL const Splitters *splitters) {
    for (u32 bin = 0; FUSED && bin < 2 * MAX_BINS; bin++)
        lows->each[bin] = bin < segment->bins ? (Key)splitters->lows[bin] : ~(Key)0;
}

/* Every key of a batch takes the steps of search that the hardest does, so none has a branch to
 * guess or waits for its own last step. */
INLINE void find_bins(const Batch *batch, const Segment *segment, GLOBAL const Splitters *splitters,
                      const Lows *lows, u32 *bins) {
    u32 cells = 0;
    for (u32 n = batch->first; n < batch->end; n++) {
        Key order = order_of(batch->keys.each[n]);
        u32 cell = FUSED ? cell_of(segment, splitters, order) : even_bin(segment, order);
        bins[n] = cell & 255;
        cells |= cell;
    }
    if (cells >> 8 == 0) return;
    for (u32 step = 1 << (bit_length(cells >> 8) - 1); step > 0; step /= 2)
        for (u32 n = batch->first; n < batch->end; n++)
            bins[n] += step & -(u32)(order_of(batch->keys.each[n]) >= lows->each[bins[n] + step]);
    for (u32 n = batch->first; n < batch->end; n++) bins[n] = lesser(bins[n], segment->bins - 1);
}

#if COUNTING

KERNEL count_bins(LEVEL_PARAMETERS) {
    Buffers from = {from_keys, from_payloads};
    Piece chunk = LEVEL_PIECE;
    Extent extent = {~(Key)0, 0, 0};
    u32 tallies[MAX_BINS] = {0};
    u32 bins[BATCH];
    Batch batch;
    Lows lows;
    copy_lows(&lows, &chunk.segment, LEVEL_SPLITTERS);
    EACH_BATCH(batch) {
        for (u32 n = batch.first; n < batch.end; n++)
            extent = join_extents(extent, extent_of(order_of(batch.keys.each[n]), 0));
        find_bins(&batch, &chunk.segment, LEVEL_SPLITTERS, &lows, bins);
        for (u32 n = batch.first; n < batch.end; n++) tallies[bins[n]]++;
    }
    for (u32 bin = 0; bin < chunk.segment.bins; bin++)
        counts[chunk.count + bin * chunk.stride] = tallies[bin];
    extents[2 * GROUP_ID] = extent.least;
    extents[2 * GROUP_ID + 1] = extent.greatest;
}

#else

KERNEL split(LEVEL_PARAMETERS) {
    Buffers from = {from_keys, from_payloads};
    Piece chunk = LEVEL_PIECE;
    u32 cursors[MAX_BINS];
    for (u32 bin = 0; bin < chunk.segment.bins; bin++)
        cursors[bin] = find_cursor(&chunk, bin, counts);
    u32 bins[BATCH];
    Batch batch;
    Lows lows;
    copy_lows(&lows, &chunk.segment, LEVEL_SPLITTERS);
    EACH_BATCH(batch) {
        find_bins(&batch, &chunk.segment, LEVEL_SPLITTERS, &lows, bins);
        for (u32 n = batch.first; n < batch.end; n++) {
            u64 at = cursors[bins[n]]++;
            to_keys[at] = batch.keys.each[n];
            PREFETCH(to_keys + at + 64 / sizeof(Key));
            if (STABLE) to_payloads[at] = batch.payloads.each[n];
            if (STABLE) PREFETCH(to_payloads + at + 64 / sizeof(Payload));
        }
    }
}

#endif
