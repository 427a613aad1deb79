/* The two kernels of a level: COUNTING, and then moving each key to its bin. A chunk has one part.
 */

#define EACH_BATCH(batch)                                                                        \
    for (u32 next = chunk.first;                                                                 \
         next < chunk.end &&                                                                     \
         (fetch_batch(ARGUMENTS, from, (Key)flip, chunk.segment.start, next, chunk.end, &batch), \
          true);                                                                                 \
         next = batch.base + batch.end)

INLINE u32 bin_of(const Segment *segment, GLOBAL const Splitters *splitters, Key key) {
    Key order = order_of(key);
    return FUSED ? bin_in_cell(splitters, cell_of(segment, splitters, order), order)
                 : even_bin(segment, order);
}

#if COUNTING

KERNEL count_bins(LEVEL_PARAMETERS) {
    Buffers from = {from_keys, from_payloads};
    Piece chunk = LEVEL_PIECE;
    Extent extent = {~(Key)0, 0, 0};
    u32 tallies[MAX_BINS] = {0};
    Batch batch;
    EACH_BATCH(batch) {
        for (u32 n = batch.first; n < batch.end; n++)
            extent = join_extents(extent, extent_of(order_of(batch.keys.each[n]), 0));
        for (u32 n = batch.first; n < batch.end; n++)
            tallies[bin_of(&chunk.segment, LEVEL_SPLITTERS, batch.keys.each[n])]++;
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
        cursors[bin] = find_cursor(&chunk, bin, counts, LEVEL_STARTS);
    Batch batch;
    EACH_BATCH(batch) for (u32 n = batch.first; n < batch.end; n++) {
        u64 at = cursors[bin_of(&chunk.segment, LEVEL_SPLITTERS, batch.keys.each[n])]++;
        to_keys[at] = batch.keys.each[n];
        PREFETCH(to_keys + at + 64 / sizeof(Key));
        if (STABLE) to_payloads[at] = batch.payloads.each[n];
        if (STABLE) PREFETCH(to_payloads + at + 64 / sizeof(Payload));
    }
}

#endif
