/* Scans each row of `length` elements. The rows are taken as one run of `size`, so loads and stores
 * stay whole whatever the length; where there are several, SEGMENTED, a total stops at a row's
 * start.
 *
 * With LOOK_BACK a work-group takes one tile. Otherwise it takes `span` elements: a first launch,
 * `totalling`, leaves the total of each span's last row in `board` for the second. */

#define STEP (WARP * LANES)
#define STRETCH (UNROLL * STEP) /* a warp's elements */
#define TILE (WARPS * STRETCH)

typedef struct {
    ix size, length, multiplier, shift;
} Rows;

/* How many elements of its row come before the one at `at`. */
INLINE ix behind(Rows rows, ix at) {
    return SEGMENTED ? at - index_divide(one, at, rows.multiplier, rows.shift) * rows.length : at;
}

/* Whether the element at `at` has at least `distance` before it, given that the run has. */
INLINE bool reaches(Rows rows, ix at, ix distance) {
    return !SEGMENTED || behind(rows, at) >= distance;
}

/* Scans the packs at `at` across the warp, going on from `run`, and returns the new run. */
INLINE State scan_packs(Rows rows, ix at, State run, State *pack) {
    ix first = behind(rows, at), last = first;
    UNROLLED(n, LANES - 1) {
        last = SEGMENTED && last + 1 == rows.length ? 0 : last + 1;
        if (!SEGMENTED || last > 0) pack[n + 1] = merge(pack[n], pack[n + 1]);
    }
    State total = pack[LANES - 1];
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        State earlier = shuffle_state(total, WARP_LANE - distance, 0);
        if (WARP_LANE >= distance && (!SEGMENTED || last >= distance * LANES))
            total = merge(earlier, total);
    }
    if (!SEGMENTED || last >= (WARP_LANE + 1) * LANES) total = merge(run, total);
    State before = shuffle_state(total, WARP_LANE - 1, 0);
    if (WARP_LANE == 0) before = run;
    UNROLLED(n, LANES - 1)
        if (!SEGMENTED || (first > 0 && first + n < rows.length)) pack[n] = merge(before, pack[n]);
    pack[LANES - 1] = total;
    return shuffle_state(total, WARP - 1, 0);
}

/* The running total of the tile at `tile` after its first `warps` stretches. */
INLINE State fold_warps(Rows rows, ix tile, int warps, State total, local const State *totals) {
#if PTX
#pragma unroll
#endif
    for (int warp = 0; warp < WARPS; warp++)
        if (warp < warps)
            total = reaches(rows, tile + (warp + 1) * STRETCH - 1, STRETCH)
                        ? merge(total, totals[warp])
                        : totals[warp];
    return total;
}

INLINE int lanes_before(Rows rows, ix at) {
    return at < rows.size ? lesser(rows.size - at, LANES) : 0;
}

/* Loads and scans this warp's stretch, in which this item's first pack is at `at`. */
INLINE State scan_stretch(PARAMETERS, Rows rows, ix at, bool whole, State packs[UNROLL][LANES]) {
    if (whole) {
        UNROLLED(n, UNROLL) load_0(ARGUMENTS, 0, at + n * STEP, LANES, 0, packs[n]);
    } else {
        UNROLLED(n, UNROLL) {
            ix column = lesser(at + n * STEP, (rows.size - 1) / LANES * LANES);
            load_0(ARGUMENTS, 0, column, lanes_before(rows, column), 0, packs[n]);
        }
    }
    State run = identity();
    UNROLLED(n, UNROLL) run = scan_packs(rows, at + n * STEP, run, packs[n]);
    return run;
}

/* Stores the stretch. `carry` is the total before it, which counts until a new row starts. */
INLINE void store_stretch(PARAMETERS, Rows rows, ix at, bool whole, State carry,
                          State packs[UNROLL][LANES]) {
    ix start = at - WARP_LANE * LANES, open = behind(rows, start);
    ix row_end = open ? start - open + rows.length : start;
    UNROLLED(n, UNROLL)
        UNROLLED(k, LANES)
            if (!SEGMENTED || at + n * STEP + k < row_end) packs[n][k] = merge(carry, packs[n][k]);
    if (whole) {
        UNROLLED(n, UNROLL) store(ARGUMENTS, 0, at + n * STEP, LANES, packs[n], 0);
    } else {
        UNROLLED(n, UNROLL)
            if (at + n * STEP < rows.size)
                store(ARGUMENTS, 0, at + n * STEP, lanes_before(rows, at + n * STEP), packs[n], 0);
    }
}

#if LOOK_BACK

/* Warp 0 publishes the tile's total, and finds the total before it. */
INLINE State find_carry(Rows rows, ix tile, GLOBAL u64 *board, local const State *totals,
                        local State *window) {
    State own = fold_warps(rows, tile, WARPS, identity(), totals), carry = identity();
    bool continues = tile > 0 && reaches(rows, tile + TILE - 1, TILE);
    publish(board, GROUP_ID, continues ? OWN_TOTAL : RUNNING_TOTAL, own);
    if (behind(rows, tile) > 0) carry = look_back(board, GROUP_ID, window);
    if (continues) publish(board, GROUP_ID, RUNNING_TOTAL, merge(carry, own));
    return carry;
}

KERNEL scan_rows(PARAMETERS, ix size, ix length, ix multiplier, ix shift, ix span,
                 GLOBAL u64 *board, int totalling) {
    local State totals[WARPS], window[WINDOW], carry;
    Rows rows = {size, length, multiplier, shift};
    int warp = get_local_id(0) / WARP;
    ix tile = GROUP_ID * TILE, at = tile + warp * STRETCH + WARP_LANE * LANES;
    State packs[UNROLL][LANES];
    totals[warp] = scan_stretch(ARGUMENTS, rows, at, tile + TILE <= size, packs);
    SYNCHRONIZE;
    if (warp == 0) carry = find_carry(rows, tile, board, totals, window);
    SYNCHRONIZE;
    store_stretch(ARGUMENTS, rows, at, tile + TILE <= size,
                  fold_warps(rows, tile, warp, carry, totals), packs);
}

#else

KERNEL scan_rows(PARAMETERS, ix size, ix length, ix multiplier, ix shift, ix span,
                 GLOBAL State *board, int totalling) {
    local State totals[WARPS];
    Rows rows = {size, length, multiplier, shift};
    int warp = get_local_id(0) / WARP;
    ix first = GROUP_ID * span, end = lesser(first + span, size);
    State carry = identity(), packs[UNROLL][LANES];
    if (totalling) first = max(first, (end - 1 - behind(rows, end - 1)) / TILE * TILE);
    else if (behind(rows, first) > 0)
        for (ix part = (first - behind(rows, first)) / span; part < GROUP_ID; part++)
            carry = merge(carry, board[part]);
    for (ix tile = first; tile < end; tile += TILE) {
        ix at = tile + warp * STRETCH + WARP_LANE * LANES;
        State total = scan_stretch(ARGUMENTS, rows, at, tile + TILE <= size, packs);
        if (WARP_LANE == 0) totals[warp] = total;
        SYNCHRONIZE;
        if (!totalling)
            store_stretch(ARGUMENTS, rows, at, tile + TILE <= size,
                          fold_warps(rows, tile, warp, carry, totals), packs);
        carry = fold_warps(rows, tile, WARPS, carry, totals);
        SYNCHRONIZE;
    }
    if (totalling && get_local_id(0) == 0) board[GROUP_ID] = carry;
}

#endif
