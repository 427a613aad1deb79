/* Passing States between the work-items of a group. */

/* shuffle_word for the fields of a State that belong to `stage`. */
INLINE State shuffle_state(State x, int from, int stage) {
#define SHUFFLE_FIELD(field_stage, T, name)                          \
    if (WARP > 1 && field_stage == stage) {                          \
        union {                                                      \
            u32 words[2];                                            \
            T value;                                                 \
        } bits = {{0, 0}};                                           \
        bits.value = x.name;                                         \
        UNROLLED(word, (sizeof(T) + 3) / 4)                          \
            bits.words[word] = shuffle_word(bits.words[word], from); \
        x.name = bits.value;                                         \
    }
    EACH_FIELD(SHUFFLE_FIELD)
    return x;
}

/* `x` as the item has it whose number differs by the bit `distance`. The whole group must call. */
INLINE State exchange(State x, int distance, int stage, local State *shared) {
    if (distance < WARP) return shuffle_state(x, WARP_LANE ^ distance, stage);
#define PUT_FIELD(field_stage, T, name) \
    if (field_stage == stage) shared[get_local_id(0)].name = x.name;
#define GET_FIELD(field_stage, T, name) \
    if (field_stage == stage) x.name = shared[get_local_id(0) ^ distance].name;
    EACH_FIELD(PUT_FIELD)
    SYNCHRONIZE;
    EACH_FIELD(GET_FIELD)
    SYNCHRONIZE;
    return x;
}
