/* Sorts a leaf in local memory. Its range is cut into about as many buckets as it has keys, and
 * each key then finds its place by looking at the few in its own. If a bucket is crowded, stable
 * passes over the digits that vary do the work instead. */

#define WORDS_EACH (UNROLL > 8 ? 8 : 4) /* of two counts */
#define BUCKET_BITS (bit_length(2 * WORDS_EACH * GROUP) - 1)

typedef struct {
    Key keys[TILE];
    u16 sources[STABLE ? TILE : 1];      /* where each key was in the leaf */
    Payload payloads[STABLE ? TILE : 1]; /* which stay there */
    union {
        uint4 quads[WORDS_EACH * GROUP / 4];
        u32 words[WORDS_EACH * GROUP];
        u16 starts[2 * WORDS_EACH * GROUP + 2]; /* first counts */
        Ranking ranking;
    } by;
    Extent extents[WARPS];
    u32 totals[WARPS], crowded;
} Stage;

typedef struct {
    u32 size;
    int shift;
    Extent extent;
    Key keys[UNROLL];
} Tile;

INLINE u32 bucket_of(const Tile *tile, Key key) {
    return (u32)((order_of(key) - tile->extent.least) >> tile->shift);
}

#define STRIPE(n) ((u32)(n * GROUP + ITEM_ID))

/* Past the end, the last key is repeated. */
INLINE void load_leaf(PARAMETERS, Buffers from, Key flip, Leaf leaf, Tile *tile,
                      local Stage *stage) {
    Payload payloads[UNROLL];
    tile->size = leaf.size;
    UNROLLED(n, UNROLL) {
        Entry entry =
            fetch(ARGUMENTS, from, flip, leaf.start, leaf.start, min(STRIPE(n), leaf.size - 1));
        tile->keys[n] = entry.key;
        payloads[n] = entry.payload;
    }
    Key reference = order_of(fetch(ARGUMENTS, from, flip, leaf.start, leaf.start, 0).key);
    UNROLLED(n, WORDS_EACH / 4) stage->by.quads[STRIPE(n)] = 0;
    if (ITEM_ID == 0) stage->crowded = false;
    Extent extent = extent_of(reference, reference);
    UNROLLED(n, UNROLL) {
        extent = join_extents(extent, extent_of(order_of(tile->keys[n]), reference));
        if (STABLE) stage->payloads[STRIPE(n)] = payloads[n];
    }
    tile->extent = extent_of_group(extent, stage->extents);
    tile->shift = max(end_bit(tile->extent) - BUCKET_BITS, low_bit(tile->extent));
}

INLINE void put(local Stage *stage, u32 slot, Key key, u32 source) {
    stage->keys[slot] = key;
    if (STABLE) stage->sources[slot] = source;
}

/* Turns the buckets' counts into their starts, and notes whether any is above `limit`. */
INLINE void sum_buckets(local Stage *stage, u32 size, u32 limit) {
    union {
        uint4 quads[WORDS_EACH / 4];
        u32 words[WORDS_EACH];
    } own;
    u32 sum = 0, most = 0;
    UNROLLED(n, WORDS_EACH / 4) own.quads[n] = stage->by.quads[ITEM_ID * (WORDS_EACH / 4) + n];
    UNROLLED(n, WORDS_EACH) {
        u32 first = own.words[n] & 0xffff, second = own.words[n] >> 16;
        own.words[n] = sum * 0x10001 + (first << 16);
        sum += first + second;
        most = max(most, max(first, second));
    }
    if (most > limit) atomic_or(&stage->crowded, 1);
    u32 before = sum_before(sum, stage->totals) * 0x10001;
    UNROLLED(n, WORDS_EACH / 4)
        stage->by.quads[ITEM_ID * (WORDS_EACH / 4) + n] = own.quads[n] + before;
    if (ITEM_ID == 0) stage->by.starts[2 * WORDS_EACH * GROUP] = size;
    SYNCHRONIZE;
}

/* Stages the keys by bucket and returns true, or else as they are, padded with the greatest. */
INLINE bool stage_in_buckets(const Tile *tile, u32 limit, local Stage *stage) {
    u32 ranks[UNROLL], counted = tile->extent.varying ? tile->size : 0;
    UNROLLED(n, UNROLL) {
        u32 bucket = bucket_of(tile, tile->keys[n]), shift = bucket % 2 * 16;
        ranks[n] =
            (STRIPE(n) < counted ? atomic_add(&stage->by.words[bucket / 2], 1u << shift) : 0) >>
                shift &
            0xffff;
    }
    SYNCHRONIZE;
    sum_buckets(stage, tile->size, limit);
    bool spread = counted && !stage->crowded;
    if (spread) {
        UNROLLED(n, UNROLL) ranks[n] += stage->by.starts[bucket_of(tile, tile->keys[n])];
        UNROLLED(n, UNROLL)
            if (STRIPE(n) < tile->size) put(stage, ranks[n], tile->keys[n], STRIPE(n));
    } else {
        UNROLLED(n, UNROLL)
            put(stage, STRIPE(n), STRIPE(n) < tile->size ? tile->keys[n] : tile->extent.greatest,
                STRIPE(n));
    }
    /* The leaf may be delivered to where it was loaded from. */
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return spread;
}

/* Puts the staged keys in order of the digit at `tile->shift`. */
INLINE void pass_over_digit(Tile *tile, local Stage *stage) {
    u32 slots[UNROLL], sources[UNROLL];
    UNROLLED(n, UNROLL) slots[n] = bucket_of(tile, stage->keys[place_of(n)]) % BINS;
    rank_stably(slots, &stage->by.ranking);
    UNROLLED(n, UNROLL) {
        tile->keys[n] = stage->keys[place_of(n)];
        sources[n] = STABLE ? stage->sources[place_of(n)] : 0;
    }
    SYNCHRONIZE;
    UNROLLED(n, UNROLL) put(stage, slots[n], tile->keys[n], sources[n]);
    SYNCHRONIZE;
}

/* The final place of the key at `slot`. */
INLINE u32 rank_in_bucket(const Tile *tile, u32 slot, Key key, local const Stage *stage) {
    u32 bucket = bucket_of(tile, key), rank = stage->by.starts[bucket],
        end = stage->by.starts[bucket + 1];
    Key order = order_of(key);
    u32 source = STABLE ? stage->sources[slot] : slot;
#pragma unroll 1
    for (u32 other = rank; other < end; other++) {
        Key other_order = order_of(stage->keys[other]);
        rank += other_order < order |
                (other_order == order & (STABLE ? stage->sources[other] : other) < source);
    }
    return rank;
}

KERNEL sort_leaves(LEAF_PARAMETERS) {
    local Stage stage;
    Leaf leaf = FUSED ? (Leaf){GROUP_ID * length, length} : leaves[GROUP_ID];
    Tile tile;
    load_leaf(ARGUMENTS, (Buffers){from_keys, from_payloads}, flip, leaf, &tile, &stage);
    /* Keys alone need no order within a bucket that holds one value. */
    bool needs_ranks = STABLE || tile.shift > low_bit(tile.extent);
    /* A pass over a digit costs about as much as looking at that many keys. */
    int passes = (end_bit(tile.extent) - low_bit(tile.extent) + BIN_BITS - 1) / BIN_BITS;
    bool spread = stage_in_buckets(&tile, needs_ranks ? 12 * passes : TILE, &stage);
    int end = spread ? 0 : end_bit(tile.extent);
    for (int shift = low_bit(tile.extent); shift < end; shift += BIN_BITS) {
        tile.shift = shift;
        pass_over_digit(&tile, &stage);
    }
    for (u32 slot = ITEM_ID; slot < leaf.size; slot += GROUP) {
        Key key = stage.keys[slot];
        u32 rank = spread && needs_ranks ? rank_in_bucket(&tile, slot, key, &stage) : slot;
        deliver(LEAF_SINK, leaf.start + rank, key,
                STABLE ? stage.payloads[stage.sources[slot]] : 0);
    }
}
