/* Writes the elements (s1) that are kept (s0) side by side. A work-item takes `span` elements, and
 * `starts` says where its results go. A first launch, with no `capacity`, leaves in `counts` how
 * many of each span are kept and, with TALLIES, marked (s2). */

typedef FIELD_1 Element;

INLINE u64 sum_of_lanes(u32v x) {
    u64 sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += x[lane];
    return sum;
}

INLINE void count_span(PARAMETERS, ix first, ix end, GLOBAL u64 *counts) {
    u32v kept = ZERO(u32), marked = ZERO(u32);
    for (ix at = first; at < end; at += LANES) {
        State loaded;
        int count = lanes_before(end, at);
        load_0(ARGUMENTS, 0, at, count, 0, &loaded);
        kept += CONVERT(u32, loaded.s0 & LANE_EXISTS);
#if TALLIES
        marked += CONVERT(u32, loaded.s2 & LANE_EXISTS);
#endif
    }
    counts[0] = sum_of_lanes(kept);
    counts[1] = sum_of_lanes(marked);
}

/* Each lane is written, kept or not, so that there is no branch to guess; the next overwrites it.
 * That must stop short of the next span's results. */
INLINE void write_span(PARAMETERS, ix first, ix end, GLOBAL Element *next, GLOBAL Element *last) {
    for (ix at = first; next < last; at += LANES) {
        State loaded;
        load_0(ARGUMENTS, 0, at, lanes_before(end, at), 0, &loaded);
        if (!ANY(b8, loaded.s0)) continue;
        if (last - next >= LANES) {
            UNROLLED(lane, LANES) {
                *next = loaded.s1[lane];
                next += loaded.s0[lane];
            }
            continue;
        }
        for (int lane = 0; lane < LANES && next < last; lane++)
            if (loaded.s0[lane]) *next++ = loaded.s1[lane];
    }
}

KERNEL compact(PARAMETERS, u64 size, u64 span, u64 capacity, GLOBAL u64 *counts,
               GLOBAL const u64 *starts, GLOBAL Element *out) {
    ix first = GROUP_ID * span, end = lesser(first + span, size);
    if (capacity)
        write_span(ARGUMENTS, first, end, out + starts[GROUP_ID], out + starts[GROUP_ID + 1]);
    else count_span(ARGUMENTS, first, end, counts + 2 * GROUP_ID);
}
