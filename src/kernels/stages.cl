/* A reduction runs in stages, each of which may use the results of those before it. */

/* Copies the fields that belong to `stage`. */
INLINE void keep_stage(State *known, State x, int stage) {
#define KEEP_FIELD(field_stage, T, name) \
    if (field_stage == stage) known->name = x.name;
    EACH_FIELD(KEEP_FIELD)
}

INLINE void load_stage(PARAMETERS, int stage, ix row, ix column, int count, const State *known,
                       State *loaded) {
#define LOAD_STAGE(n) \
    if (stage == n) load_##n(ARGUMENTS, row, column, count, known, loaded);
    EACH_STAGE(LOAD_STAGE)
}
