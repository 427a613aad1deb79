/* Folds `length` elements for each of `results`; a work-item takes `block` results. Packs run along
 * the fold or, ACROSS, along the results. A long fold is cut into `parts` of `span` elements: a
 * first launch leaves their totals in `partials`, and a second, `combining`, folds those.
 *
 * Short runs are folded before they join a total, which keeps a float sum's error low. */

#define RUN (ACROSS ? 16 : 64 * LANES)

INLINE State fold_partials(GLOBAL const State *partials, ix parts, ix stride) {
    State total = identity();
    for (ix first = 0; first < parts; first += 64) {
        State run = identity();
        for (ix part = first; part < lesser(first + 64, parts); part++)
            run = merge(run, partials[part * stride]);
        total = merge(total, run);
    }
    return total;
}

#if ACROSS

INLINE State fold_run(PARAMETERS, ix first, ix end, ix column, int count) {
    State run = identity(), pack;
    for (ix row = first; row < end; row++) {
        load_0(ARGUMENTS, row, column, count, 0, &pack);
        run = merge(run, pack);
    }
    return run;
}

KERNEL reduce(PARAMETERS, ix results, ix length, ix blocks, ix parts, ix span, ix block,
              GLOBAL State *partials, int combining) {
    ix part = GROUP_ID / blocks, left = GROUP_ID % blocks * block,
       right = lesser(left + block, results);
    ix end = lesser(part * span + span, length), packs = (results + LANES - 1) / LANES;
    State totals[MAX_BLOCK / LANES];
    for (ix column = left; column < right; column += LANES)
        totals[(column - left) / LANES] =
            combining ? fold_partials(partials + column / LANES, parts, packs) : identity();
    for (ix row = part * span; row < end && !combining; row += RUN)
        for (ix column = left; column < right; column += LANES) {
            State *total = &totals[(column - left) / LANES];
            *total = merge(*total, fold_run(ARGUMENTS, row, lesser(row + RUN, end), column,
                                            lanes_before(right, column)));
        }
    for (ix column = left; column < right; column += LANES) {
        State *total = &totals[(column - left) / LANES];
        if (parts == 1 || combining)
            finish(ARGUMENTS, 0, column, lanes_before(right, column), total, 0);
        else partials[part * packs + column / LANES] = *total;
    }
}

#else

INLINE State fold_row(PARAMETERS, int stage, ix row, ix first, ix end, const State *known) {
    State total = identity();
    for (; first < end; first += RUN) {
        State run = identity(), pack = run;
        for (ix column = first; column < lesser(first + RUN, end); column += LANES) {
            int count = lanes_before(end, column);
            load_stage(ARGUMENTS, stage, row, column, count, known, &pack);
            if (count < LANES) pack = choose_lanes(LANE_EXISTS, pack, identity());
            run = merge(run, pack);
        }
        total = merge(total, run);
    }
    return fold_lanes(total);
}

KERNEL reduce(PARAMETERS, ix results, ix length, ix blocks, ix parts, ix span, ix block,
              GLOBAL State *partials, int combining) {
    ix part = GROUP_ID / blocks, top = GROUP_ID % blocks * block;
    ix first = part * span, end = lesser(first + span, length);
    for (ix row = top; row < lesser(top + block, results); row++) {
        State known = identity();
#define FOLD_STAGE(stage) \
    keep_stage(&known, fold_row(ARGUMENTS, stage, row, first, end, &known), stage);
        if (combining) {
            known = fold_partials(partials + row, parts, results);
        } else {
            EACH_STAGE(FOLD_STAGE)
        }
        if (parts == 1 || combining) finish(ARGUMENTS, row, 0, 1, &known, 0);
        else partials[part * results + row] = known;
#if STORES
        for (ix column = 0; column < length; column += LANES)
            store(ARGUMENTS, row, column, lanes_before(length, column), &known, 0);
#endif
    }
}

#endif
