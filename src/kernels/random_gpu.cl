/* Random words on a GPU, a block at a time. */

#define random_each random_at

/* `first` starts a block, and a pack is a whole number of them. */
#define DEFINE_RANDOM_PACK(T)                                                                    \
    INLINE PACK(T) random_pack_##T(u64 key, u64 stream, ix first, int count) {                   \
        PACK(T) pack;                                                                            \
        UNROLLED(block, LANES / PER_BLOCK(T)) {                                                  \
            Block x = philox(key, stream, first / PER_BLOCK(T) + block);                         \
            UNROLLED(n, PER_BLOCK(T)) PACK_LANE(pack, block *PER_BLOCK(T) + n) = part_##T(x, n); \
        }                                                                                        \
        if (count < LANES)                                                                       \
            UNROLLED(n, LANES - 1)                                                               \
                if (n + 1 >= count) PACK_LANE(pack, n + 1) = PACK_LANE(pack, n);                 \
        return pack;                                                                             \
    }
DEFINE_RANDOM_PACK(u32)
DEFINE_RANDOM_PACK(u64)
