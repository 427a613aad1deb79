/* Weighted sums of the loaded elements, in both shapes. Each row of `columns` results starts at one
 * of `starts`, and each of the `taps` is an offset from a result's place, with a weight. A group
 * takes `span` tiles, and keeps the UNROLL packs of a tile in registers. */

#define STEP (GROUP * LANES)
#define RUN 256 /* taps that are added before they join a total, which keeps its error low */

INLINE void weigh(PARAMETERS, ix at, ix room, int taps, GLOBAL const i64 *offsets,
                  GLOBAL const FIELD_0 *weights, VALUE(FIELD_0) * totals) {
    VALUE(FIELD_0) sums[UNROLL] = {0};
    for (int tap = 0; tap < taps; tap++)
        UNROLLED(n, UNROLL) {
            State loaded;
            ix skip = lesser(n * STEP, room - LANES);
            load_0(ARGUMENTS, 0, at + (ix)offsets[tap] + skip, LANES, 0, &loaded);
            sums[n] += loaded.s0 * weights[tap];
        }
    UNROLLED(n, UNROLL) totals[n] += sums[n];
}

/* Packs that would pass the end of a row move back, so a row has at least LANES columns. */
KERNEL window(PARAMETERS, u64 rows, u64 columns, u64 taps, u64 span, GLOBAL const i64 *starts,
              GLOBAL const i64 *offsets, GLOBAL const FIELD_0 *weights, GLOBAL FIELD_0 *output) {
    ix across = ((ix)columns + UNROLL * STEP - 1) / (UNROLL * STEP);
    for (ix tile = GROUP_ID * span; tile < lesser(GROUP_ID * span + span, rows * across); tile++) {
        ix row = tile / across, column = tile % across * (UNROLL * STEP) + ITEM_ID * LANES;
        if (column >= columns) continue;
        column = lesser(column, columns - LANES);
        VALUE(FIELD_0) totals[UNROLL] = {0};
        for (u64 tap = 0; tap < taps; tap += RUN)
            weigh(ARGUMENTS, starts[row] + column, columns - column, lesser(taps - tap, RUN),
                  offsets + tap, weights + tap, totals);
        UNROLLED(n, UNROLL) {
            GLOBAL FIELD_0 *to =
                output + row * columns + lesser(column + n * STEP, columns - LANES);
            if (column + n * STEP < columns)
                for (int lane = 0; lane < LANES; lane++) to[lane] = IN_LANE(totals[n]);
        }
    }
}
