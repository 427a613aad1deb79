/* Adds the elements in each bin, and in none, to `counts`. A work-group counts in SLOTS local
 * counters. Where the bins are more, SHARED, the first to ask for a slot has it, and the others go
 * to global memory: a bin that is crowded enough to be slow there will have been first. */

#define UNCLAIMED 0xffffffffu
#define TILE (GROUP * UNROLL * LANES)

typedef struct {
    u32 counts[SLOTS], owners[SHARED ? SLOTS : 1];
} Slots;

INLINE bool has_slot(local Slots *slots, u32 bin) {
    if (!SHARED) return true;
    u32 owner = atomic_cmpxchg(&slots->owners[bin % SLOTS], UNCLAIMED, bin);
    return owner == bin || owner == UNCLAIMED;
}

INLINE void count_pack(const State *pack, int count, const Bins *bins, local Slots *slots,
                       GLOBAL u32 *counts) {
    EACH_LANE if (lane < count) {
        u32 bin = bin_of(bins, pack[lane].s0);
        if (has_slot(slots, bin)) atomic_inc(&slots->counts[SHARED ? bin % SLOTS : bin]);
        else atomic_inc(&counts[bin]);
    }
}

KERNEL histogram(PARAMETERS, u64 size, u64 span, u64 count, GLOBAL const Edge *edges,
                 GLOBAL u32 *counts) {
    local Slots slots;
    for (int slot = ITEM_ID; slot < SLOTS; slot += GROUP) {
        slots.counts[slot] = 0;
        if (SHARED) slots.owners[slot] = UNCLAIMED;
    }
    SYNCHRONIZE;
    Bins bins = make_bins(edges, count);
    State packs[UNROLL][LANES];
    ix at = GROUP_ID * span + ITEM_ID * LANES, end = lesser(GROUP_ID * span + span, size);
    for (; at + (UNROLL - 1) * GROUP * LANES + LANES <= end; at += TILE) {
        UNROLLED(n, UNROLL) load_0(ARGUMENTS, 0, at + n * GROUP * LANES, LANES, 0, packs[n]);
        UNROLLED(n, UNROLL) count_pack(packs[n], LANES, &bins, &slots, counts);
    }
    for (; at < end; at += GROUP * LANES) {
        load_0(ARGUMENTS, 0, at, lesser(end - at, LANES), 0, packs[0]);
        count_pack(packs[0], lesser(end - at, LANES), &bins, &slots, counts);
    }
    SYNCHRONIZE;
    for (int slot = ITEM_ID; slot < SLOTS; slot += GROUP)
        if (slots.counts[slot])
            atomic_add(&counts[SHARED ? slots.owners[slot] : slot], slots.counts[slot]);
}
