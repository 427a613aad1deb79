/* Sorts leaves, each of which fits in a core's cache. Two stable passes, out to the spare buffers
 * and back, order a run by its leading digits. Those have a few more bits than its length does, so
 * the runs that still tie are nearly all short. */

#define HOT _Pragma("unroll 4") /* which PoCL doesn't do by itself */
#define MAX_DIGIT_BITS 12
#define SHORT_RUN 24
#define NETWORK_LENGTH 256 /* of the longest row for `sort_in_lanes` */
#define MAX_DEPTH 8        /* each takes at least 10 bits */

typedef JOIN(Key, _unaligned) KeyPack;

/* Keys up to `end` that are in order of (order - least) >> shift, and are finished up to `next`. */
typedef struct {
    u32 next, end;
    Key least;
    int shift;
} Run;

INLINE void insert_each(Buffers own, u32 first, u32 end) {
    for (u32 next = first + 1; next < end; next++) {
        Key key = own.keys[next];
        Payload payload = STABLE ? own.payloads[next] : 0;
        u32 at = next;
        for (; at > first && order_of(own.keys[at - 1]) > order_of(key); at--) {
            own.keys[at] = own.keys[at - 1];
            if (STABLE) own.payloads[at] = own.payloads[at - 1];
        }
        own.keys[at] = key;
        if (STABLE) own.payloads[at] = payload;
    }
}

INLINE Key prefix_of(const Run *run, Key key) { return (order_of(key) - run->least) >> run->shift; }

/* `cursors` starts as the count of each digit. */
INLINE void pass_over_digit(Buffers from, Buffers to, const Run *run, int shift, u32 mask,
                            u32 *cursors) {
    HOT for (u32 digit = 0, next = run->next; digit <= mask; digit++) {
        u32 count = cursors[digit];
        cursors[digit] = next;
        next += count;
    }
    HOT for (u64 n = run->next; n < run->end; n++) {
        Key key = from.keys[n];
        u32 at = cursors[prefix_of(run, key) >> shift & mask]++;
        to.keys[at] = key;
        if (STABLE) to.payloads[at] = from.payloads[n];
    }
}

/* PoCL makes no vectors of its own, so whole packs are spelled out here and in `deliver_leaf`. */
INLINE Extent find_extent(GLOBAL const Key *keys, u32 first, u32 end) {
    Key reference = order_of(keys[first]);
    Extent extent = extent_of(reference, reference);
    VALUE(Key) least = SPLAT(Key, reference), greatest = least, varying = ZERO(Key);
    bool in_packs = !(FLOATS && STABLE) && end - first >= 8 * LANES;
    for (; in_packs && end - first >= LANES; first += LANES) {
        VALUE(Key) pack = *(GLOBAL const KeyPack *)(keys + first);
        least = integer_minimum(Key, least, pack);
        greatest = integer_maximum(Key, greatest, pack);
        varying |= pack ^ reference;
    }
    for (int lane = 0; in_packs && lane < LANES; lane++)
        extent = join_extents(extent, (Extent){least[lane], greatest[lane], varying[lane]});
    for (u64 n = first; n < end; n++)
        extent = join_extents(extent, extent_of(order_of(keys[n]), reference));
    return extent;
}

/* Returns what is left to do. */
INLINE Run sort_leading_digits(Buffers own, Buffers spare, u32 first, u32 end) {
    Extent extent = find_extent(own.keys, first, end);
    if (!extent.varying) return (Run){end, end};
    int varying = end_bit(extent) - low_bit(extent),
        wanted = lesser(bit_length(end - first) + 8, 2 * MAX_DIGIT_BITS);
    int taken = lesser(varying, wanted), bits = (taken + 1) / 2;
    Run run = {first, end, extent.least, end_bit(extent) - taken};
    u32 mask = (1u << bits) - 1, lower[1 << MAX_DIGIT_BITS], upper[1 << MAX_DIGIT_BITS];
    for (u32 digit = 0; digit <= mask; digit += LANES)
        *(u32_unaligned *)(lower + digit) = *(u32_unaligned *)(upper + digit) = ZERO(u32);
    HOT for (u64 n = first; n < end; n++) {
        u32 prefix = (u32)prefix_of(&run, own.keys[n]);
        lower[prefix & mask]++;
        upper[prefix >> bits]++;
    }
    pass_over_digit(own, spare, &run, 0, mask, lower);
    pass_over_digit(spare, own, &run, bits, mask, upper);
    if (taken == varying) run.next = end;
    return run;
}

/* Moves past the next keys that tie, and returns the first of them. */
INLINE u32 take_ties(Run *run, GLOBAL const Key *keys) {
    u32 first = run->next;
    while (first + 1 < run->end && prefix_of(run, keys[first]) != prefix_of(run, keys[first + 1]))
        first++;
    Key prefix = prefix_of(run, keys[first]);
    for (run->next = first + 1; run->next < run->end && prefix_of(run, keys[run->next]) == prefix;)
        run->next++;
    return first;
}

INLINE void sort_leaf(Buffers own, Buffers spare, u32 first, u32 end) {
    Run runs[MAX_DEPTH];
    for (int depth = 0;;) {
        if (end - first <= SHORT_RUN) insert_each(own, first, end);
        else runs[depth++] = sort_leading_digits(own, spare, first, end);
        while (depth > 0 && runs[depth - 1].next == runs[depth - 1].end) depth--;
        if (depth == 0) return;
        first = take_ties(&runs[depth - 1], own.keys);
        end = runs[depth - 1].next;
    }
}

INLINE void deliver_leaf(Sink sink, Buffers own, u32 at, u32 end) {
    for (; !STABLE && !sink.encoded && end - at >= LANES; at += LANES) {
        VALUE(Key) pack = *(GLOBAL const KeyPack *)(own.keys + at);
        *(GLOBAL KeyPack *)(sink.keys + at) = decode(pack, sink.flip);
    }
    for (; at < end; at++) deliver(sink, at, own.keys[at], STABLE ? own.payloads[at] : 0);
}

INLINE void load_rows(PARAMETERS, Buffers own, Key flip, u32 first, u32 end, u32 length) {
    Batch batch;
    for (u32 position = 0; first < end; first = batch.base + batch.end) {
        fetch_batch(ARGUMENTS, own, flip, 0, first, end, &batch);
        for (u32 n = batch.first; n < batch.end; n++) {
            own.keys[batch.base + n] = batch.keys.each[n];
            if (STABLE)
                own.payloads[batch.base + n] = POSITIONS ? position : batch.payloads.each[n];
            if (++position == length) position = 0;
        }
    }
}

/* Sorts LANES rows at once, one in each lane, by Batcher's merge exchange. */
INLINE void sort_in_lanes(GLOBAL Key *keys, u32 length) {
    VALUE(Key) columns[NETWORK_LENGTH];
    for (u32 n = 0; n < length; n++)
        UNROLLED(lane, LANES) columns[n][lane] = keys[lane * length + n];
    u32 widest = 1 << bit_length(length - 1) >> 1;
    for (u32 bit = widest; bit > 0; bit /= 2)
        for (u32 span = widest, gap = bit, side = 0; gap > 0;
             gap = span - bit, span /= 2, side = bit)
            for (u32 n = side; n + gap < length; n = ((n | bit) + 1 & ~bit) | side) {
                VALUE(Key) a = columns[n], b = columns[n + gap];
                columns[n] = integer_minimum(Key, a, b);
                columns[n + gap] = integer_maximum(Key, a, b);
            }
    for (u32 n = 0; n < length; n++)
        UNROLLED(lane, LANES) keys[lane * length + n] = columns[n][lane];
}

/* Rows that add up to UNROLL keys, and fill whole packs if they are many. The host has the same. */
INLINE u32 rows_each(u32 length) {
    u32 rows = (UNROLL + length - 1) / length;
    return rows < LANES ? rows : rows / LANES * LANES;
}

/* A work-item takes one of a list of leaves, or some rows. */
KERNEL sort_leaves(LEAF_PARAMETERS) {
    Buffers own = {from_keys, from_payloads}, spare = {spare_keys, spare_payloads};
    u32 each = FUSED ? rows_each(length) : 1, top = GROUP_ID * each,
        bottom = lesser(top + each, leaf_count);
    if (FUSED) load_rows(ARGUMENTS, own, (Key)flip, top * length, bottom * length, length);
    u32 sorted = top;
    if (FUSED && !STABLE && length <= NETWORK_LENGTH)
        for (; sorted + LANES <= bottom; sorted += LANES)
            sort_in_lanes(own.keys + sorted * length, length);
    for (u32 number = top; number < bottom; number++) {
        Leaf leaf = FUSED ? (Leaf){number * length, length} : leaves[number];
        if (number >= sorted) sort_leaf(own, spare, leaf.start, leaf.start + leaf.size);
        deliver_leaf(LEAF_SINK, own, leaf.start, leaf.start + leaf.size);
    }
}
