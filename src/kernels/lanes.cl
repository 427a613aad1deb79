/* Moving and choosing among the lanes of a State on a CPU. */

#define EARLIER_LANE(lane, n) (((lane) - (n)) & (LANES - 1))
#define GIVEN_LANE(lane, n) (n)

INLINE State choose_lanes(b8v truth, State a, State b) {
#define CHOOSE_FIELD(stage, T, name) a.name = WHERE(T, truth, a.name, b.name);
    EACH_FIELD(CHOOSE_FIELD)
    return a;
}

/* A shuffle needs its lanes written out, so each of these takes a constant and picks its case. */
#define SHUFFLE_BY_POWER(x, pick, n)  \
    ((n) == 1   ? SHUFFLE(x, pick, 1) \
     : (n) == 2 ? SHUFFLE(x, pick, 2) \
     : (n) == 4 ? SHUFFLE(x, pick, 4) \
                : SHUFFLE(x, pick, 8))

INLINE State opposite_lanes(State x, int distance) {
#define OPPOSE_FIELD(stage, T, name) x.name = SHUFFLE_BY_POWER(x.name, OPPOSITE_LANE, distance);
    EACH_FIELD(OPPOSE_FIELD)
    return x;
}

INLINE State earlier_lanes(State x, int distance) {
#define ROTATE_FIELD(stage, T, name) x.name = SHUFFLE_BY_POWER(x.name, EARLIER_LANE, distance);
    EACH_FIELD(ROTATE_FIELD)
    return x;
}

INLINE State last_lane(State x) {
#define SPREAD_FIELD(stage, T, name) x.name = SHUFFLE(x.name, GIVEN_LANE, LANES - 1);
    EACH_FIELD(SPREAD_FIELD)
    return x;
}

/* The fold of all the lanes, in each. */
INLINE State fold_lanes(State x) {
    UNROLLED(level, 4) x = merge(opposite_lanes(x, 1 << level), x);
    return last_lane(x);
}
