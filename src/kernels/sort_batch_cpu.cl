/* Fetching keys on a CPU, a batch at a time. */

#define BATCH 256

typedef union {
    VALUE(Key) packs[BATCH / LANES];
    Key each[BATCH];
} BatchKeys;

typedef union {
    VALUE(Payload) packs[BATCH / LANES];
    Payload each[BATCH];
} BatchPayloads;

/* It holds the keys at `base` + `first` up to `base` + `end`. Packs start at whole multiples. */
typedef struct {
    BatchKeys keys;
    BatchPayloads payloads;
    u32 base, first, end;
} Batch;

INLINE void fetch_batch(PARAMETERS, Buffers from, Key flip, u32 row_start, u32 first, u32 end,
                        Batch *batch) {
    batch->first = first % LANES;
    batch->base = first - batch->first;
    batch->end = end - batch->base < BATCH ? end - batch->base : BATCH;
#if FUSED
    for (u32 n = 0; n < batch->end; n += LANES) {
        State loaded;
        load_0(ARGUMENTS, 0, batch->base + n, lanes_before(batch->end, n), 0, &loaded);
        batch->keys.packs[n / LANES] = encode(REINTERPRET(Key, FIELD_0, loaded.s0), flip);
#if POSITIONS
        batch->payloads.packs[n / LANES] =
            CONVERT(u32, LANE_NUMBERS) + (batch->base + n - row_start);
#elif STABLE
        batch->payloads.packs[n / LANES] = REINTERPRET(Payload, FIELD_1, loaded.s1);
#endif
    }
#else
    for (u32 n = batch->first; n < batch->end; n++) {
        batch->keys.each[n] = from.keys[(u64)batch->base + n];
        if (STABLE) batch->payloads.each[n] = from.payloads[(u64)batch->base + n];
    }
#endif
}
