/* A warp is the WARP work-items that can pass values without local memory: 32 with PTX, and
 * elsewhere each item alone. The whole warp must call each of these. */

#define SYNCHRONIZE barrier(CLK_LOCAL_MEM_FENCE)
#define WARPS (GROUP / WARP)
#define WARP_ID (ITEM_ID / WARP)
#define WARP_LANE (ITEM_ID % WARP)

/* `x` as the item at lane `from` has it. */
INLINE u32 shuffle_word(u32 x, int from) {
#if PTX
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(from));
#endif
    return x;
}

/* A bit for each lane that votes yes. */
INLINE u32 ballot(bool vote) {
    u32 votes = vote;
#if PTX
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "+r"(votes));
#endif
    return votes;
}

/* The sum of `x` over this lane and those before it. */
INLINE u32 sum_through_lane(u32 x) {
#if PTX
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2)
        asm volatile("{ .reg .pred p; .reg .u32 y; shfl.sync.up.b32 y|p, %0, %1, 0, -1; "
                     "@p add.u32 %0, %0, y; }"
                     : "+r"(x)
                     : "r"(distance));
#endif
    return x;
}

#define FOLD_WARP(operation, x) asm volatile("redux.sync." operation " %0, %0, -1;" : "+r"(x))

/* The sum of the first `count` of `totals`, which has an entry for each warp. */
INLINE u32 sum_of_warps(local const u32 *totals, int count) {
#if REDUX
    u32 sum = WARP_LANE < count ? totals[WARP_LANE] : 0;
    FOLD_WARP("add.u32", sum);
    return sum;
#else
    u32 sum = 0;
    for (int warp = WARP_LANE; warp < count; warp += WARP) sum += totals[warp];
    return shuffle_word(sum_through_lane(sum), WARP - 1);
#endif
}
