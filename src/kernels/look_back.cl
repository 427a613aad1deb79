/* How a tile learns the total of all the tiles before it, in the same launch. It needs PTX, and a
 * device that starts work-groups in order and keeps them running.
 *
 * A tile publishes its own total at once, and its running total when it has that. Each 64-bit word
 * holds a flag with half of a value, so no fence is needed. Each tile has whole 32-byte sectors,
 * since sharing one cost a tenth of the speed. */
#if LOOK_BACK

#if COUNTING
typedef ix Total;
#define no_total() 0
#define add_totals(a, b) ((a) + (b))
#else
typedef State Total;
#define no_total identity
#define add_totals merge
#endif

#define WORDS ((int)(sizeof(Total) + 3) / 4)
#define PITCH ((WORDS + 3) / 4 * 4)
#define WINDOW 256
enum { NOTHING, OWN_TOTAL, RUNNING_TOTAL };

typedef union {
    u32 words[WORDS];
    Total total;
} Words;

INLINE void publish(volatile GLOBAL u64 *board, ix tile, u32 flag, Total total) {
    Words bits = {{0}};
    bits.total = total;
    if (WARP_LANE == 0)
        UNROLLED(n, WORDS) board[PITCH * tile + n] = (u64)flag << 32 | bits.words[n];
}

INLINE u32 inspect(volatile GLOBAL u64 *board, ix tile, Total *total) {
    Words bits;
    u32 flag = NOTHING;
    UNROLLED(n, WORDS) {
        u64 word = board[PITCH * tile + n];
        bits.words[n] = (u32)word;
        flag = n == 0 || flag == word >> 32 ? word >> 32 : NOTHING;
    }
    *total = bits.total;
    return flag;
}

/* The running total of the tile before this one; a whole warp calls it. Totals are folded in tile
 * order, so the bits don't depend on which running total turned up first. */
INLINE Total look_back(volatile GLOBAL u64 *board, ix tile, local Total *window) {
    int depth = 0;
    u32 running;
    for (;;) {
        Total total = no_total();
        ix back = depth + WARP_LANE + 1;
        u32 flag = back > tile ? RUNNING_TOTAL : inspect(board, tile - back, &total);
        running = ballot(flag == RUNNING_TOTAL);
        if (ballot(flag == NOTHING) & ((running & -running) - 1)) continue;
        window[depth + WARP_LANE] = total;
        if (running) break;
        depth = (depth + WARP) % WINDOW;
    }
    asm volatile("bar.warp.sync -1;" ::: "memory");
    depth += 31 - clz(running & -running);
    Total total = window[depth];
#pragma unroll 8
    for (int n = depth - 1; n >= 0; n--) total = add_totals(total, window[n]);
    return total;
}

#endif
