/* A call of a routine, which takes one lane at a time. */
#include "codegen/routines.h"
#include "codegen/source.h"
#include "codegen/staging.h"

#define INDENT "            "

typedef struct {
    Text *text;
    const Instruction *instruction;
    int number;
    const Routine *routine;
    Stages stages;
} Call;

/* A parameter, a row and a column are scalars in both kernel shapes. */
static void write_lane(Text *text, lcl_dtype dtype, Value value) {
    if (value >= MAX_INSTRUCTIONS) lcx_write_value(text, value);
    else if (!is_complex(dtype)) lcx_text_add(text, "LANE_OF(%s, v%d)", TYPE_NAME(dtype), value);
    else
        lcx_text_add(text, "(%s){LANE_OF(%s, v%d.re), LANE_OF(%s, v%d.im)}", TYPE_NAME(dtype),
                     TYPE_NAME(part_dtype(dtype)), value, TYPE_NAME(part_dtype(dtype)), value);
}

static void write_argument(Text *text, const Instruction *argument) {
    bool is_index = argument->operand_type == TYPE_INDEX, is_sum = argument->input_count == 2;
    lcx_text_add(text, ", ");
    if (argument->input_count == 0) {
        lcx_text_add(text, "1");
        return;
    }
    lcx_text_add(text, is_index ? "((SIGNED(ix))" : is_sum ? "(GLOBAL void *)(" : "(");
    write_lane(text, argument->operand_type, argument->inputs[0]);
    if (is_sum) lcx_text_add(text, " + p%d", argument->inputs[1] - VALUE_FIRST_PARAMETER);
    lcx_text_add(text, ")");
}

static void declare_result(Text *text, lcl_dtype dtype, int call, int n) {
    TypeName part = lcx_type_name(part_dtype(dtype));
    lcx_text_add(text, "%sv v%d_%d = ", TYPE_NAME(dtype), call, n);
    if (is_complex(dtype)) lcx_text_add(text, "{ZERO(%s), ZERO(%s)}; ", part.text, part.text);
    else lcx_text_add(text, "ZERO(%s); ", part.text);
}

static void write_result(Text *text, lcl_dtype dtype, int call, int n) {
    TypeName part = lcx_type_name(part_dtype(dtype));
    static const char *const fields[] = {"", ".re", ".im"};
    for (int field = is_complex(dtype); field <= 2 * is_complex(dtype); field++)
        lcx_text_add(text, INDENT "LANE_OF(%s, v%d_%d%s) = r%d%s;\n", part.text, call, n,
                     fields[field], n, fields[field]);
}

static void write_progress(const Call *call, int stage) {
    Text *text = call->text;
    const Instruction *instruction = call->instruction;
    lcx_text_add(text, INDENT "Progress progress = {.stage = %d",
                 call->stages.count ? stage + 1 : 0);
    if (instruction->code == CODE_MERGE)
        lcx_text_add(text, ", .ticks = %d", instruction->operand_type);
    else if (instruction->input_count == 3)
        lcx_text_add(text, ", .ticks = p%d", instruction->inputs[2] - VALUE_FIRST_PARAMETER);
    if (instruction->code == CODE_CALL && instruction->input_count > 0)
        lcx_text_add(text, ", .fault = p%d", instruction->inputs[0] - VALUE_FIRST_PARAMETER);
    lcx_text_add(text, "};\n");
    for (int n = 0; n < stage; n++) {
        TypeName type = lcx_type_name(call->stages.at[n].dtype);
        lcx_text_add(text, INDENT "progress.known_%s[%d] = LANE_OF(%s, m%d_%d);\n", type.text, n,
                     type.text, call->number, n);
    }
}

/* A merge's lanes may hold nothing yet, which only some routines are sure to bear. */
static bool needs_guard(const Call *call) {
    const lcl_definition *definition = &call->routine->definition;
    return call->instruction->code == CODE_MERGE &&
           (!definition->is_plain || call->routine->has_loops || definition->failure_count > 0);
}

static void write_invocation(const Call *call) {
    Text *text = call->text;
    const lcl_definition *definition = &call->routine->definition;
    const Instruction *argument = call->instruction;
    while (argument[-1].code == CODE_ARGUMENT) argument--;
    for (int n = 0; n < definition->result_count; n++)
        lcx_text_add(text, INDENT "%s r%d = {0};\n", TYPE_NAME(definition->results[n]), n);
    lcx_text_add(text, INDENT);
    if (needs_guard(call)) lcx_text_add(text, "if (LANE_OF(u32, v%d)) ", call->number);
    lcx_text_add(text, "%sroutine_%d(&progress", definition->result_count ? "r0 = " : "",
                 call->instruction->detail);
    while (argument < call->instruction) write_argument(text, argument++);
    for (int n = 1; n < definition->result_count; n++) lcx_text_add(text, ", &r%d", n);
    lcx_text_add(text, ");\n");
}

/* A lane that doesn't reach the function gives it ones. */
static void write_stage(const Call *call, int number) {
    Text *text = call->text;
    const Stage *stage = &call->stages.at[number];
    TypeName type = lcx_type_name(stage->dtype);
    lcx_text_add(text, "%sv m%d_%d, n%d_%d;\n        CALL_ALL {\n", type.text, call->number, number,
                 call->number, number);
    write_progress(call, number);
    lcx_text_add(text, INDENT "progress.first_%s = progress.second_%s = 1;\n", type.text,
                 type.text);
    write_invocation(call);
    lcx_text_add(text, INDENT "LANE_OF(%s, m%d_%d) = progress.first_%s;\n", type.text, call->number,
                 number, type.text);
    lcx_text_add(text, INDENT "LANE_OF(%s, n%d_%d) = progress.second_%s;\n", type.text,
                 call->number, number, type.text);
    lcx_text_add(text, "        }\n        m%d_%d = ", call->number, number);
    lcx_write_operation(text, stage->operation, stage->dtype);
    lcx_text_add(text, ", m%d_%d", call->number, number);
    if (lcx_operations[stage->operation].arity == 2)
        lcx_text_add(text, ", n%d_%d", call->number, number);
    lcx_text_add(text, ");\n        ");
}

static void write_outcome(const Call *call) {
    const lcl_definition *definition = &call->routine->definition;
    const Instruction *instruction = call->instruction;
    for (int n = 0; n < definition->result_count; n++)
        write_result(call->text, definition->results[n], call->number, n);
    if (instruction->code == CODE_MERGE)
        lcx_text_add(call->text, INDENT "LANE_OF(u32, v%d) = progress.failure;\n", call->number);
    else if (instruction->input_count > 0)
        lcx_text_add(
            call->text,
            INDENT
            "if (progress.failure) record_failure(p%d, p%d, progress.failure, progress.number);\n",
            instruction->inputs[0] - VALUE_FIRST_PARAMETER,
            instruction->inputs[1] - VALUE_FIRST_PARAMETER);
}

void lcx_write_routine_call(Text *text, const Step *step, int number, bool gpu_shape) {
    const Instruction *instruction = &step->instructions[number];
    Call call = {text, instruction, number, step->routines[instruction->detail]};
    const lcl_definition *definition = &call.routine->definition;
    bool merges = instruction->code == CODE_MERGE;
    if (merges)
        lcx_text_add(text, "u32v v%d = CONVERT(u32, v%d); ", number, instruction->inputs[0]);
    else if (!gpu_shape) call.stages = lcx_find_stages(call.routine);
    for (int stage = 0; stage < call.stages.count; stage++) write_stage(&call, stage);
    for (int n = 0; n < definition->result_count; n++)
        declare_result(text, definition->results[n], number, n);
    bool spares_are_free =
        !call.routine->has_loops && !definition->is_loop && instruction->input_count == 0;
    lcx_text_add(text, "\n        %s {\n", merges || spares_are_free ? "CALL_ALL" : "CALL_REAL");
    write_progress(&call, call.stages.count);
    write_invocation(&call);
    write_outcome(&call);
    lcx_text_add(text, "        }");
}
