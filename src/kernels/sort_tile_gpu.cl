/* A tile of keys that a work-group holds in registers: fetching, measuring and ranking it. A team
 * of 32 items takes a stretch, in UNROLL rounds of one key each. */

#define TILE (GROUP * UNROLL)
#define TEAMS (GROUP / 32)
#define BINS (GROUP < 256 ? GROUP : 256)
#define BIN_BITS (GROUP == 32 ? 5 : GROUP == 64 ? 6 : GROUP == 128 ? 7 : 8)

/* Barriers in an unrolled loop make other compilers slow. */
#if PTX
#define EACH_ROUND(n) UNROLLED(n, UNROLL)
#define SYNCHRONIZE_TEAM asm volatile("bar.warp.sync -1;" ::: "memory")
#else
#define EACH_ROUND(n) _Pragma("unroll 1") for (int n = 0; n < UNROLL; n++)
#define SYNCHRONIZE_TEAM SYNCHRONIZE
#endif

/* Where this item's key of round `n` is in the tile. */
INLINE u32 place_of(int n) { return (u32)ITEM_ID / 32 * 32 * UNROLL + (u32)ITEM_ID % 32 + 32 * n; }

typedef struct {
    Key key;
    Payload payload;
} Entry;

INLINE Entry fetch(PARAMETERS, Buffers from, Key flip, u32 row_start, u32 first, u32 further) {
    u32 at = first + further;
#if FUSED
    State loaded;
    load_0(ARGUMENTS, 0, at, 1, 0, &loaded);
    Entry entry = {encode(REINTERPRET(Key, FIELD_0, loaded.s0), flip), at - row_start};
#if STABLE && !POSITIONS
    entry.payload = REINTERPRET(Payload, FIELD_1, loaded.s1);
#endif
    return entry;
#else
    return (Entry){(from.keys + first)[further], STABLE ? (from.payloads + first)[further] : 0};
#endif
}

INLINE Key shuffle_key(Key x, int from) {
    u64 high = KEY_BYTES == 8 ? shuffle_word((u32)((u64)x >> 32), from) : 0;
    return (Key)(high << 32 | shuffle_word((u32)x, from));
}

INLINE Extent extent_of_warp(Extent x) {
#if REDUX && KEY_BYTES == 4
    FOLD_WARP("min.u32", x.least);
    FOLD_WARP("max.u32", x.greatest);
    FOLD_WARP("or.b32", x.varying);
#else
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        int other = WARP_LANE ^ distance;
        x = join_extents(x, (Extent){shuffle_key(x.least, other), shuffle_key(x.greatest, other),
                                     shuffle_key(x.varying, other)});
    }
#endif
    return x;
}

INLINE Extent extent_of_group(Extent x, local Extent *shared) {
    x = extent_of_warp(x);
    if (WARP_LANE == 0) shared[WARP_ID] = x;
    SYNCHRONIZE;
    for (int warp = WARP_LANE; warp < WARPS; warp += WARP) x = join_extents(x, shared[warp]);
    return extent_of_warp(x);
}

/* The sum of `x` over the earlier items of the group. */
INLINE u32 sum_before(u32 x, local u32 *totals) {
    u32 sum = sum_through_lane(x);
    if (WARP_LANE == WARP - 1) totals[WARP_ID] = sum;
    SYNCHRONIZE;
    return sum_of_warps(totals, WARP_ID) + sum - x;
}

typedef struct {
    u16 counts[TEAMS][BINS];
    u32 peers[PTX ? 1 : TEAMS][BINS];
    u32 totals[WARPS];
} Ranking;

/* A bit for each item of the team that has the same bin. */
INLINE u32 find_peers(u32 bin, local Ranking *ranking) {
#if PTX /* match.any is slower than this */
    u32 peers = ~0u;
    UNROLLED(bit, BIN_BITS) {
        u32 alike = bin & 1 << bit;
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; @!p "
                     "not.b32 %0, %0; }"
                     : "+r"(alike));
        peers &= alike;
    }
    return peers;
#else
    atomic_or(&ranking->peers[ITEM_ID / 32][bin], 1u << ITEM_ID % 32);
    SYNCHRONIZE_TEAM;
    return ranking->peers[ITEM_ID / 32][bin];
#endif
}

/* The run of the ranked tile that is in the bin of this item's number. */
typedef struct {
    u32 start, count;
} Share;

INLINE Share sum_teams(local Ranking *ranking) {
    Share share = {0, 0};
    if (ITEM_ID < BINS)
        UNROLLED(team, TEAMS) share.count += ranking->counts[team][ITEM_ID];
    u32 next = share.start = sum_before(share.count, ranking->totals);
    if (ITEM_ID < BINS)
        UNROLLED(team, TEAMS) {
            u32 count = ranking->counts[team][ITEM_ID];
            ranking->counts[team][ITEM_ID] = next;
            next += count;
        }
    SYNCHRONIZE;
    return share;
}

/* Turns each key's bin, in `slots`, into its place once the tile is in order of bins. Keys in one
 * bin keep their order. */
INLINE Share rank_stably(u32 slots[UNROLL], local Ranking *ranking) {
    int team = ITEM_ID / 32, member = ITEM_ID % 32;
    UNROLLED(n, BINS / 32) {
        ranking->counts[team][32 * n + member] = 0;
        if (!PTX) ranking->peers[team][32 * n + member] = 0;
    }
    SYNCHRONIZE_TEAM;
    EACH_ROUND(n) {
        u32 bin = slots[n], peers = find_peers(bin, ranking);
        u32 rank = ranking->counts[team][bin] + popcount(peers & ((1u << member) - 1));
        SYNCHRONIZE_TEAM;
        if (peers >> member == 1) {
            ranking->counts[team][bin] = rank + 1;
            if (!PTX) ranking->peers[team][bin] = 0;
        }
        SYNCHRONIZE_TEAM;
        slots[n] = rank << 8 | bin;
    }
    SYNCHRONIZE;
    Share share = sum_teams(ranking);
    EACH_ROUND(n) slots[n] = (slots[n] >> 8) + ranking->counts[team][slots[n] & 255];
    return share;
}
