/* Adds the elements in each bin, and in none, to the work-item's own row of `counts`. */

KERNEL histogram(PARAMETERS, u64 size, u64 span, u64 count, GLOBAL const Edge *edges,
                 GLOBAL u32 *counts) {
    Bins bins = make_bins(edges, count);
    GLOBAL u32 *row = counts + GROUP_ID * (count + 1);
    ix end = lesser(GROUP_ID * span + span, size);
    for (ix at = GROUP_ID * span; at < end; at += LANES) {
        State loaded;
        load_0(ARGUMENTS, 0, at, lanes_before(end, at), 0, &loaded);
        for (int lane = 0; lane < lanes_before(end, at); lane++)
            row[bin_of(&bins, loaded.s0[lane])]++;
    }
}
