/* Folds `length` elements for each of `results`. A team of TEAM work-items shares a result, and
 * its members' packs run along the fold; or, ACROSS, a team shares a pack of results.
 *
 * A long fold is cut into `parts` of `span` elements. A first launch leaves their totals in
 * `partials`, and a second, `combining`, folds those. With FITS, one tile covers a row, which the
 * compiler then keeps in registers from stage to stage. */

#define TEAMS (GROUP / TEAM)
#define KEPT (ACROSS ? LANES : 1)  /* results that an item holds */
#define ALONG (ACROSS ? 1 : LANES) /* elements of the fold in a pack */
#define STEP (TEAM * ALONG)

/* An item's share: `count` results from `result`, folded from `first` up to `end`. */
typedef struct {
    ix result, first, end;
    int count;
} Share;

/* Loads a pack, with the identity for what doesn't exist, and folds it if it runs along. */
INLINE void fold_pack(PARAMETERS, int stage, Share share, ix at, bool whole, const State *known,
                      State *pack) {
    bool exists = whole || at < share.end;
    if (!exists) at = (share.end - 1) / ALONG * ALONG;
    int count = whole || FITS ? LANES : ACROSS ? share.count : (int)lesser(share.end - at, LANES);
    load_stage(ARGUMENTS, stage, ACROSS ? at : share.result, ACROSS ? share.result : at, count,
               known, pack);
    if (!ACROSS)
        UNROLLED(n, LANES - 1)
            if (n + 1 < count) pack[0] = merge(pack[0], pack[n + 1]);
    if (!exists)
        UNROLLED(n, KEPT) pack[n] = identity();
}

/* Folding a tile before it joins the total keeps a float sum's error low. */
INLINE void fold_tile(PARAMETERS, int stage, Share share, ix at, int packs, bool whole,
                      const State *known, State *total) {
    State tile[LANES], pack[LANES];
    if (STAGES > 1)
        UNROLLED(n, LANES) pack[n] = identity(); /* a stage sets only its own fields */
    UNROLLED(n, UNROLL)
        if (n < packs) {
            fold_pack(ARGUMENTS, stage, share, at + n * STEP, whole, known, pack);
            UNROLLED(k, KEPT) tile[k] = n ? merge(tile[k], pack[k]) : pack[k];
        }
    UNROLLED(k, KEPT) total[k] = merge(total[k], tile[k]);
}

INLINE void fold_share(PARAMETERS, int stage, Share share, const State *known, State *total) {
    ix at = share.first;
    if (FITS) {
        fold_tile(ARGUMENTS, stage, share, at, UNROLL, false, known, total);
        return;
    }
    if (share.count == KEPT)
#pragma unroll 1
        for (; at + (UNROLL - 1) * STEP + ALONG <= share.end; at += UNROLL * STEP)
            fold_tile(ARGUMENTS, stage, share, at, UNROLL, true, known, total);
#pragma unroll 1
    for (; at < share.end; at += TAIL * STEP)
        fold_tile(ARGUMENTS, stage, share, at, TAIL, false, known, total);
}

INLINE void fold_partials(Share share, ix member, ix parts, ix results,
                          GLOBAL const State *partials, State *total) {
#pragma unroll 8
    for (ix part = member; part < parts; part += TEAM)
        UNROLLED(k, KEPT)
            total[k] =
                merge(total[k], partials[part * results + share.result + min(k, share.count - 1)]);
}

/* Every member ends with the same bits, since each pair merges in the same order. */
INLINE State fold_team(State x, int stage, local State *shared) {
#if PTX
#pragma unroll
#endif
    for (int members = 1; members < TEAM; members *= 2) {
        int distance = members * (ACROSS ? TEAMS : 1);
        State other = exchange(x, distance, stage, shared);
        bool upper = get_local_id(0) & distance;
        x = merge(upper ? other : x, upper ? x : other);
    }
    return x;
}

INLINE void store_share(PARAMETERS, Share share, const State *known) {
#if STORES
    if (FITS) {
        UNROLLED(n, UNROLL)
            if (share.first + n * STEP < share.end)
                store(ARGUMENTS, share.result, share.first + n * STEP, LANES, known, 0);
        return;
    }
#pragma unroll 2
    for (ix at = share.first; at < share.end; at += STEP)
        store(ARGUMENTS, share.result, at, lesser(share.end - at, LANES), known, 0);
#endif
}

KERNEL reduce(PARAMETERS, ix results, ix length, ix blocks, ix parts, ix span,
              GLOBAL State *partials, int combining) {
    local State shared[GROUP];
    ix item = get_local_id(0);
    ix member = ACROSS ? item / TEAMS : item % TEAM, team = ACROSS ? item % TEAMS : item / TEAM;
    ix part = parts > 1 ? GROUP_ID / blocks : 0;
    ix result = ((GROUP_ID - part * blocks) * TEAMS + team) * KEPT;
    /* A team past the end repeats the last one's work, and stores nothing. */
    Share share = {lesser(result, (results - 1) / KEPT * KEPT), part * span + member * ALONG,
                   lesser(part * span + span, length)};
    share.count = ACROSS ? lesser(results - share.result, LANES) : 1;

    State known[LANES];
    UNROLLED(n, LANES) known[n] = identity();
    UNROLLED(stage, STAGES) {
        State total[KEPT];
        UNROLLED(k, KEPT) total[k] = identity();
        if (STAGES == 1 && !STORES && combining)
            fold_partials(share, member, parts, results, partials, total);
        else fold_share(ARGUMENTS, stage, share, known, total);
        UNROLLED(k, KEPT) total[k] = fold_team(total[k], stage, shared);
        UNROLLED(n, LANES) keep_stage(&known[n], total[n % KEPT], stage);
    }
    if (result >= results) return;
    store_share(ARGUMENTS, share, known);
    if (member > 0) return;
    if (parts == 1 || combining) finish(ARGUMENTS, result, result, share.count, known, 0);
    else
        UNROLLED(k, KEPT)
            if (k < share.count) partials[part * results + result + k] = known[k];
}
