/* The map skeleton: steps that compute each element on its own. */
#include "kernels/kernels.h"
#include "schedule/plan.h"

enum { WIDTH, UNROLL, ALONE };
static const Skeleton skeleton = {
    "map", {lcx_map_gpu_cl}, {lcx_map_cpu_cl}, {"WIDTH", "UNROLL", "ALONE"}};

typedef struct {
    Node *goals[MAX_GOALS];
    int goal_count;
    Node *place; /* of a write, whose one goal is the value */
    bool adding;
    int64_t rows, columns;
    bool transposes;
} Map;

static void lower_write(Plan *plan, const Map *map, const Index *index) {
    Value value = lcx_lower_operand(plan, &map->goals[0]->operands[0], index);
    Index at = lcx_locate(plan, map->place, index);
    lcx_store(plan, lcx_memory_parameter(plan, ROLE_IN_PLACE, map->place->operands[0].node), &at,
              value, map->adding);
}

static void lower_map(Plan *plan, const Map *map, int lanes) {
    lcx_plan_begin(plan, &skeleton, lanes);
    lcx_plan_section(plan, SECTION_STORE, 0, map->rows * map->columns);
    Index row = lcx_index_row(plan, map->rows), column = lcx_index_column(plan, map->columns);
    Index index = lcx_index_join(plan, &row, map->columns, &column);
    if (map->place) lower_write(plan, map, &index);
    else
        for (int n = 0; n < map->goal_count; n++) lcx_lower_output(plan, map->goals[n], &index);
}

/* One long row serves best, unless tiles can follow a transposition or share a stencil's rows. */
static void choose_geometry(Plan *plan, Map *map) {
    int lanes = lcx_plan_lanes(plan);
    lower_map(plan, map, lanes);
    map->transposes = plan->traffic.transposed >= 16;
    int64_t columns = map->transposes ? plan->traffic.transposed : plan->traffic.stencil;
    bool shares_rows = columns >= 256 && (columns % lanes == 0 || !plan->tuning->gpu_shape);
    if (plan->outcome == PLAN_READY && map->columns >= plan->tuning->grain &&
        (map->transposes || shares_rows)) {
        map->rows = map->columns / columns;
        map->columns = columns;
        lower_map(plan, map, lanes);
        if (!plan->traffic.scattered_stores) return;
    }
    if (lcx_plan_wants_one_lane(plan)) lower_map(plan, map, 1);
}

static int64_t pass_gpu_geometry(Plan *plan, const Map *map, bool alone) {
    Step *step = &plan->step;
    int width = map->rows == 1 ? step->group : map->transposes ? 8 : 64;
    int unroll = lcx_plan_unroll(plan, step->lanes == 1 ? 4 : map->rows > 1 ? 2 : 1);
    step->settings[WIDTH] = width = (int)smaller(width, step->group / (map->rows == 1 ? 1 : 2));
    step->settings[UNROLL] = unroll;
    int64_t across = divide_up(map->columns, (int64_t)width * unroll * step->lanes);
    lcx_plan_pass(plan, across);
    return alone ? 1 : across * divide_up(map->rows, step->group / width);
}

static int64_t pass_cpu_geometry(Plan *plan, const Map *map, bool alone) {
    bool square = map->transposes && map->rows > 1;
    int64_t tile_columns = square  ? 64
                           : alone ? map->columns
                                   : smaller(plan->tuning->grain, map->columns);
    int64_t tile_rows = square ? 64 : divide_up(plan->tuning->grain, tile_columns);
    int64_t across = divide_up(map->columns, tile_columns);
    lcx_plan_pass(plan, across);
    lcx_plan_pass(plan, tile_rows);
    lcx_plan_pass(plan, tile_columns);
    return across * divide_up(map->rows, tile_rows);
}

/* A CPU adds faster on one core than with atomics, and some GPUs have none of 64 bits. */
static bool adds_alone(const Plan *plan, const Map *map) {
    if (!map->adding) return false;
    return !plan->tuning->gpu_shape ||
           (lcl_dtype_size(part_dtype(map->place->dtype)) == 8 && !plan->tuning->atomics64);
}

static lcl_status run_map(Plan *plan, Map *map) {
    bool alone = adds_alone(plan, map);
    if (alone) lower_map(plan, map, plan->tuning->gpu_shape ? 1 : CPU_LANES);
    else choose_geometry(plan, map);
    if (plan->outcome != PLAN_READY) return LCL_OK;
    plan->step.settings[ALONE] = alone;
    lcx_plan_pass(plan, map->rows);
    lcx_plan_pass(plan, map->columns);
    int64_t groups = plan->tuning->gpu_shape ? pass_gpu_geometry(plan, map, alone)
                                             : pass_cpu_geometry(plan, map, alone);
    return lcx_plan_run(plan, &(Launches){.groups = {groups}});
}

/* The goals of one size that wait for no reduction or scan share a kernel. */
lcl_status lcx_step_map(Plan *plan) {
    Map map = {.rows = 1};
    for (int n = 0; n < plan->survey.goal_count; n++) {
        Node *goal = plan->survey.goals[n];
        if (goal->notes.folds ||
            (map.goal_count > 0 && (goal->size != map.columns || plan->ambition == FUSE_ALONE)))
            continue;
        map.goals[map.goal_count++] = goal;
        map.columns = goal->size;
    }
    return map.columns > 0 ? run_map(plan, &map) : LCL_OK;
}

static lcl_status run_write(Plan *plan, const void *task) {
    Map map = *(const Map *)task;
    return run_map(plan, &map);
}

lcl_status lcx_step_write(lcl_context *context, Node *place, Node *value, bool adding) {
    Map map = {{value}, 1, place, adding, .rows = 1, .columns = place->size};
    return lcx_evaluate_into(context, (Node *[]){value, place}, 2, run_write, &map);
}
