/* Scans down each column of length x columns. A work-group takes a strip WIDTH packs wide, a tile
 * at a time, for `span` rows. Where a column has several spans, a first launch, `totalling`, leaves
 * their totals in `board` for the second. */

#define STRAND (WARP > WIDTH ? WARP : WIDTH) /* items that scan their rows without local memory */
#define STRANDS (GROUP / STRAND)
#define SLOTS (STRAND / WIDTH) /* the rows that a strand loads at once */
#define TILE (STRANDS * SLOTS * UNROLL)

/* Scans one row of each slot, going on from `run`, and returns the new run. */
INLINE State scan_slots(State run, State *x) {
#pragma unroll
    for (int distance = WIDTH; distance < STRAND; distance *= 2) {
        State earlier = shuffle_state(*x, WARP_LANE - distance, 0);
        if (WARP_LANE >= distance) *x = merge(earlier, *x);
    }
    *x = merge(run, *x);
    return SLOTS > 1 ? shuffle_state(*x, STRAND - WIDTH + WARP_LANE % WIDTH, 0) : *x;
}

/* Joins the strands' totals for one column to `carry`, and returns the total before `strand`. */
INLINE State fold_strands(State *carry, int strand, local const State *totals) {
    State before = *carry;
#if PTX
#pragma unroll
#endif
    for (int n = 0; n < STRANDS; n++) {
        if (n == strand) before = *carry;
        *carry = merge(*carry, totals[n * WIDTH]);
    }
    return before;
}

KERNEL scan_columns(PARAMETERS, ix columns, ix length, ix strips, ix span, GLOBAL State *board,
                    int totalling) {
    local State totals[LANES][STRANDS * WIDTH];
    int item = get_local_id(0), strand = item / STRAND, slot = item % STRAND / WIDTH;
    ix part = GROUP_ID / strips, end = lesser(part * span + span, length);
    /* An item past the last column repeats it, and stores nothing. Packs are always whole. */
    ix own = (GROUP_ID % strips * WIDTH + item % WIDTH) * LANES,
       column = lesser(own, columns - LANES);

    State carry[LANES], packs[UNROLL][LANES];
    UNROLLED(k, LANES) carry[k] = identity();
#pragma unroll 8
    for (ix earlier = 0; earlier < (totalling ? 0 : part); earlier++)
        UNROLLED(k, LANES) carry[k] = merge(carry[k], board[earlier * columns + column + k]);

    for (ix tile = part * span; tile < end; tile += TILE) {
        ix row = tile + strand * SLOTS * UNROLL + slot;
        UNROLLED(n, UNROLL)
            load_0(ARGUMENTS, lesser(row + n * SLOTS, end - 1), column, LANES, 0, packs[n]);
        UNROLLED(k, LANES) {
            State run = identity();
            UNROLLED(n, UNROLL) run = scan_slots(run, &packs[n][k]);
            if (slot == 0) totals[k][strand * WIDTH + item % WIDTH] = run;
        }
        SYNCHRONIZE;
        UNROLLED(k, LANES) {
            State before = fold_strands(&carry[k], strand, totals[k] + item % WIDTH);
            UNROLLED(n, UNROLL) packs[n][k] = merge(before, packs[n][k]);
        }
        UNROLLED(n, UNROLL)
            if (!totalling && own == column && row + n * SLOTS < end)
                store(ARGUMENTS, row + n * SLOTS, column, LANES, packs[n], 0);
        SYNCHRONIZE;
    }
    if (totalling && own == column && item < WIDTH)
        UNROLLED(k, LANES) board[part * columns + column + k] = carry[k];
}
