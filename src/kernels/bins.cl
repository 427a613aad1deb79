/* Which of `count` bins an element (s0) falls in; `count` stands for none. With EDGES they are
 * evenly spaced, and the last includes its end. Otherwise the element is its bin's number. */

#if EDGES == 8
typedef f64 Edge;
#else
typedef f32 Edge;
#endif

/* The scale and the margin follow the edges in memory. */
typedef struct {
    GLOBAL const Edge *edges;
    u32 count;
    Edge first, last, scale, margin;
} Bins;

INLINE Bins make_bins(GLOBAL const Edge *edges, u32 count) {
    if (!EDGES) return (Bins){0, count};
    return (Bins){edges, count, edges[0], edges[count], edges[count + 1], edges[count + 2]};
}

#if EDGES
/* Arithmetic finds the bin, unless it comes within its own margin of error of an edge. */
INLINE u32 bin_of(const Bins *bins, Edge x) {
    if (!(x >= bins->first && x <= bins->last)) return bins->count;
    Edge place = (x - bins->first) * bins->scale;
    u32 bin = (u32)place;
    Edge part = place - (Edge)bin;
    if (part > bins->margin && part < 1 - bins->margin) return bin;
    bin = lesser(bin, bins->count - 1);
    while (x < bins->edges[bin]) bin--;
    while (bin + 1 < bins->count && x >= bins->edges[bin + 1]) bin++;
    return bin;
}
#else
INLINE u32 bin_of(const Bins *bins, u64 x) { return x < bins->count ? (u32)x : bins->count; }
#endif
