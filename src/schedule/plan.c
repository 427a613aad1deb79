#include "schedule/plan.h"

#include <string.h>

void lcx_plan_begin(Plan *plan, const Skeleton *skeleton, int lanes) {
    memset(&plan->step, 0, offsetof(Step, instructions));
    plan->step.skeleton = skeleton;
    plan->step.group = (uint16_t)plan->tuning->group;
    plan->step.lanes = (uint8_t)lanes;
    plan->step.wide = plan->wide;
    plan->outcome = PLAN_READY;
    plan->traffic = (Traffic){0};
    plan->looped = FOLLOWS_ROW | FOLLOWS_COLUMN;
    plan->folding_count = plan->visit_count = plan->window_count = plan->argument_count = 0;
}

void lcx_plan_stop(Plan *plan, Outcome outcome) {
    if (plan->outcome == PLAN_READY) plan->outcome = outcome;
}

void lcx_plan_section(Plan *plan, Section section, int stage, int64_t size) {
    plan->section++;
    plan->section_start = EMIT(plan, CODE_SECTION, .detail = section, .operand_type = stage);
    plan->section_size = size;
    plan->variable_count = 0;
}

Value lcx_emit(Plan *plan, Instruction instruction) {
    Step *step = &plan->step;
    if (step->instruction_count == MAX_INSTRUCTIONS) lcx_plan_stop(plan, PLAN_FULL);
    if (plan->outcome != PLAN_READY) return 0;
    Form form = instruction.form;
    for (int n = 0; n < instruction.input_count; n++)
        form = (Form)larger(form, step_form(step, instruction.inputs[n]));
    Instruction *added = &step->instructions[step->instruction_count];
    *added = instruction;
    added->form = (uint8_t)form;
    /* Many loads share the same index arithmetic. Other values are shared through their nodes. */
    if (instruction.type == TYPE_INDEX)
        for (const Instruction *old = &step->instructions[plan->section_start]; old < added; old++)
            if (old->code == instruction.code && memcmp(old, added, sizeof *old) == 0)
                return (Value)(old - step->instructions);
    return step->instruction_count++;
}

static lcl_dtype dtype_of(const Plan *plan, Value value) {
    return plan->step.instructions[value].type;
}

Value lcx_emit_operation(Plan *plan, lcl_operation operation, const Value *inputs) {
    if (plan->outcome != PLAN_READY) return 0;
    int arity = lcx_operations[operation].arity;
    lcl_dtype dtype = dtype_of(plan, inputs[arity - 1]);
    if (dtype == LCL_BOOL && operation == LCL_ADD) operation = LCL_BIT_OR;
    Instruction instruction = {CODE_OPERATION, lcx_result_dtype(operation, dtype),
                               .detail = operation, .operand_type = dtype, .input_count = arity};
    memcpy(instruction.inputs, inputs, arity * sizeof *inputs);
    return lcx_emit(plan, instruction);
}

Value lcx_emit_cast(Plan *plan, Value value, lcl_dtype dtype) {
    if (plan->outcome != PLAN_READY || dtype_of(plan, value) == dtype) return value;
    return EMIT(plan, CODE_CAST, dtype, .operand_type = dtype_of(plan, value), INPUTS(value));
}

Value lcx_emit_literal(Plan *plan, lcl_value value, lcl_dtype dtype) {
    if (is_complex(dtype))
        return lcx_emit_cast(plan, lcx_emit_literal(plan, value, part_dtype(dtype)), dtype);
    Instruction literal = {.code = CODE_LITERAL, .type = dtype};
    lcl_value_store(value, dtype, literal.inputs);
    return lcx_emit(plan, literal);
}

static Value parameter(Plan *plan, Source source, Parameter declared, Argument argument) {
    Step *step = &plan->step;
    int n = 0;
    for (const Source *old = plan->sources; n < step->parameter_count; n++, old++)
        if (old->role == source.role && old->number == source.number &&
            old->origin == source.origin)
            break;
    if (n == MAX_PARAMETERS) {
        lcx_plan_stop(plan, PLAN_FULL);
    } else if (n == step->parameter_count) {
        plan->sources[n] = source;
        plan->arguments[n] = argument;
        step->parameters[n] = declared;
        plan->argument_count = ++step->parameter_count;
    }
    return (Value)(VALUE_FIRST_PARAMETER + n);
}

static Argument index_argument(const Plan *plan, int64_t number) {
    return (Argument){{.bits = (uint64_t)number}, plan->wide ? 8 : 4};
}

int64_t lcx_plan_multiplier(const Plan *plan, int64_t divisor) {
    __extension__ unsigned __int128 excess = (uint64_t)(power_of_two_up(divisor) - divisor);
    return (int64_t)((excess << (plan->wide ? 64 : 32)) / (uint64_t)divisor + 1);
}

Value lcx_index_parameter(Plan *plan, Role role, int64_t number) {
    int64_t passed = role == ROLE_MULTIPLIER ? lcx_plan_multiplier(plan, number)
                     : role == ROLE_SHIFT    ? log2_up(number)
                                             : number;
    return parameter(plan, (Source){role, number, NULL}, (Parameter){TYPE_INDEX, PASS_SCALAR},
                     index_argument(plan, passed));
}

/* `part` is 1 for the imaginary part of a complex scalar, and otherwise 0. */
static Value scalar_parameter(Plan *plan, Source source, const Operand *operand, size_t part) {
    lcl_dtype dtype = part_dtype(operand->dtype);
    Argument argument = {.bytes = (unsigned)lcl_dtype_size(dtype)};
    memcpy(&argument.as.bits, operand->scalar.bytes + part * argument.bytes, argument.bytes);
    return parameter(plan, source, (Parameter){dtype, PASS_SCALAR}, argument);
}

Value lcx_emit_scalar(Plan *plan, Operand *operand) {
    Value parts[2];
    for (int n = 0; n <= is_complex(operand->dtype); n++) {
        Value passed = scalar_parameter(plan, (Source){ROLE_SCALAR, n, operand}, operand, n);
        parts[n] = EMIT(plan, CODE_SCALAR, part_dtype(operand->dtype), INPUTS(passed));
    }
    return is_complex(operand->dtype) ? OPERATE(plan, LCL_COMPLEX, parts[0], parts[1]) : parts[0];
}

Value lcx_scalar_parameter(Plan *plan, Operand *operand) {
    return scalar_parameter(plan, (Source){ROLE_SCALAR, 0, operand}, operand, 0);
}

Value lcx_key_parameter(Plan *plan, const Operand *key) {
    return scalar_parameter(
        plan, (Source){ROLE_SCALAR, lcl_value_load(LCL_INT64, &key->scalar).as.integer, NULL}, key,
        0);
}

static Value memory_parameter(Plan *plan, Source source, Role role, const Node *node) {
    Parameter declared = {node ? node->dtype : LCL_INT64,
                          role == ROLE_INPUT || role == ROLE_CARRIED ? PASS_INPUT : PASS_OUTPUT};
    return parameter(plan, source, declared, (Argument){0});
}

Value lcx_memory_parameter(Plan *plan, Role role, Node *node) {
    return memory_parameter(plan, (Source){role, 0, node}, role, node);
}

Value lcx_window_parameter(Plan *plan, int window) {
    return memory_parameter(plan, (Source){ROLE_WINDOW, window, NULL}, plan->windows[window].role,
                            plan->windows[window].node);
}

void lcx_plan_pass(Plan *plan, int64_t number) {
    plan->arguments[plan->argument_count++] = index_argument(plan, number);
}

int lcx_plan_lanes(const Plan *plan) {
    return plan->tuning->gpu_shape ? 16 / plan->survey.widest : CPU_LANES;
}

/* A pack that is not one access spreads each of a warp's accesses over more cache lines. That is
 * worth it for a few loads beside aligned ones, and never for a store. */
bool lcx_plan_wants_one_lane(const Plan *plan) {
    const Traffic *traffic = &plan->traffic;
    if (!plan->tuning->gpu_shape || plan->outcome != PLAN_READY) return false;
    return traffic->scattered_stores > 0 || (traffic->scattered > 0 && traffic->packed == 0);
}

int64_t lcx_plan_grain(const Plan *plan, int64_t cost) {
    return larger(plan->tuning->grain / power_of_two_down(cost / 16), CPU_LANES);
}

int lcx_plan_unroll(const Plan *plan, int most) {
    int64_t cost = larger(plan->survey.cost, plan->step.instruction_count / 2) * plan->step.lanes;
    return (int)smaller(most, power_of_two_down(768 / larger(cost, 1)));
}
