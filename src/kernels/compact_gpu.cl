/* Writes the elements (s1) that are kept (s0) side by side, as far as `capacity`, and counts them.
 * With TALLIES it also counts those that are marked (s2).
 *
 * With LOOK_BACK a work-group takes one tile. Otherwise it takes `span` elements, and `starts` says
 * where its results go; a first launch without it only counts. `counts` has the kept and the marked
 * of each span or, with LOOK_BACK, of them all. */

#define TILE (GROUP * UNROLL)
typedef FIELD_1 Element;

typedef struct {
    Element elements[UNROLL];
    u32 kept; /* a bit for each */
    u32 marked;
} Held;

/* Loads this item's part of a tile, and returns how many its warp keeps. */
INLINE u32 hold(PARAMETERS, ix tile, ix end, bool whole, Held *held) {
    ix first = tile + WARP_ID * WARP * UNROLL + WARP_LANE;
    held->kept = 0;
    UNROLLED(n, UNROLL) {
        ix at = first + n * WARP;
        State loaded;
        load_0(ARGUMENTS, 0, whole ? at : lesser(at, end - 1), 1, 0, &loaded);
        held->elements[n] = loaded.s1;
        held->kept |= (u32)(loaded.s0 && (whole || at < end)) << n;
#if TALLIES
        held->marked += loaded.s2 && (whole || at < end);
#endif
    }
    return shuffle_word(sum_through_lane(popcount(held->kept)), WARP - 1);
}

/* `next` is where the warp's results go. */
INLINE void write_held(const Held *held, ix next, GLOBAL Element *out) {
    UNROLLED(n, UNROLL) {
        u32 votes = ballot(held->kept >> n & 1);
        if (held->kept >> n & 1)
            out[next + popcount(votes & ((1u << WARP_LANE) - 1))] = held->elements[n];
        next += popcount(votes);
    }
}

INLINE u32 sum_of_group(u32 x, local u32 *totals) {
    u32 sum = sum_through_lane(x);
    if (WARP_LANE == WARP - 1) totals[WARP_ID] = sum;
    SYNCHRONIZE;
    return sum_of_warps(totals, WARPS);
}

#if LOOK_BACK

/* Warp 0 finds where the tile's results go: after the earlier tiles', unless ANY_ORDER will do. */
INLINE ix claim_place(u32 own, bool is_last, GLOBAL u64 *counts, local ix *window) {
    if (ANY_ORDER) return own > 0 && WARP_LANE == 0 ? atom_add(counts, (u64)own) : 0;
    GLOBAL u64 *board = counts + 4;
    publish(board, GROUP_ID, GROUP_ID > 0 ? OWN_TOTAL : RUNNING_TOTAL, own);
    ix before = GROUP_ID > 0 ? look_back(board, GROUP_ID, window) : 0;
    publish(board, GROUP_ID, RUNNING_TOTAL, before + own);
    if (is_last) counts[0] = before + own;
    return before;
}

KERNEL compact(PARAMETERS, u64 size, u64 span, u64 capacity, GLOBAL u64 *counts,
               GLOBAL const u64 *starts, GLOBAL Element *out) {
    local u32 totals[WARPS], marks[WARPS];
    local ix window[WINDOW], carry;
    ix tile = GROUP_ID * TILE;
    Held held;
    held.marked = 0;
    if (tile + TILE <= size) totals[WARP_ID] = hold(ARGUMENTS, tile, size, true, &held);
    else totals[WARP_ID] = hold(ARGUMENTS, tile, size, false, &held);
    u32 marked = TALLIES ? sum_of_group(held.marked, marks) : 0;
    if (!TALLIES) SYNCHRONIZE;
    u32 own = sum_of_warps(totals, WARPS);
    if (WARP_ID == 0) {
        ix place = claim_place(own, tile + TILE >= size, counts, window);
        if (WARP_LANE == 0) carry = place;
        if (marked && WARP_LANE == 0) atom_add(counts + 1, (u64)marked);
    }
    SYNCHRONIZE;
    if (own > 0 && carry + own <= capacity)
        write_held(&held, carry + sum_of_warps(totals, WARP_ID), out);
}

#else

KERNEL compact(PARAMETERS, u64 size, u64 span, u64 capacity, GLOBAL u64 *counts,
               GLOBAL const u64 *starts, GLOBAL Element *out) {
    local u32 totals[WARPS];
    ix first = GROUP_ID * span, end = lesser(first + span, size),
       next = capacity ? starts[GROUP_ID] : 0;
    Held held;
    held.marked = 0;
    for (ix tile = first; tile < end; tile += TILE) {
        totals[WARP_ID] = hold(ARGUMENTS, tile, end, false, &held);
        SYNCHRONIZE;
        if (capacity) write_held(&held, next + sum_of_warps(totals, WARP_ID), out);
        next += sum_of_warps(totals, WARPS);
        SYNCHRONIZE;
    }
    u32 marked = sum_of_group(held.marked, totals);
    if (ITEM_ID == 0 && !capacity) {
        counts[2 * GROUP_ID] = next;
        counts[2 * GROUP_ID + 1] = marked;
    }
}

#endif
