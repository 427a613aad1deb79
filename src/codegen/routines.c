#include "codegen/routines.h"

#include "base/words.h"
#include "codegen/source.h"
#include "kernels/kernels.h"

#include <stdio.h>
#include <string.h>

bool lcx_routines_mention(const Step *step, const char *part) {
    for (int n = 0; n < MAX_ROUTINES && step->routines[n]; n++) {
        const lcl_definition *routine = &step->routines[n]->definition;
        if (strstr(routine->body, part) || strstr(routine->preamble, part)) return true;
    }
    return false;
}

static unsigned type_bits(lcl_dtype dtype) { return 1u << dtype | 1u << part_dtype(dtype); }

unsigned lcx_routine_types(const Step *step) {
    unsigned types = 0;
    for (int number = 0; number < MAX_ROUTINES && step->routines[number]; number++) {
        const lcl_definition *routine = &step->routines[number]->definition;
        for (int n = 0; n < routine->parameter_count; n++)
            types |= type_bits(routine->parameters[n].dtype);
        for (int n = 0; n < routine->result_count; n++) types |= type_bits(routine->results[n]);
        for (lcl_dtype real = LCL_FLOAT32; real <= LCL_FLOAT64; real++)
            if (has_word(routine->body, TYPE_NAME(real)) ||
                has_word(routine->preamble, TYPE_NAME(real)))
                types |= type_bits(real);
    }
    return types;
}

static void write_parameter(Text *text, const lcl_parameter *parameter) {
    TypeName type = lcx_type_name(parameter->dtype);
    if (parameter->passing == LCL_ELEMENT)
        lcx_text_add(text, ", %s %s", type.text, parameter->name);
    else
        lcx_text_add(text, ", GLOBAL %s%s *%s", parameter->passing == LCL_TABLE ? "const " : "",
                     type.text, parameter->name);
    for (int axis = 0; axis < parameter->axes; axis++)
        lcx_text_add(text, ", i64 %s_length%d, i64 %s_stride%d", parameter->name, axis,
                     parameter->name, axis);
}

/* Makes the compiler's messages count the lines of a user's text from 1. */
static void write_own_lines(Text *text, const char *name, const char *suffix, const char *lines) {
    lcx_text_add(text, "#line 1 \"%s%s\"\n%s\n#line 1 \"luacl\"\n", name, suffix, lines);
}

void lcx_write_routine(Text *text, const lcl_definition *routine, const char *name) {
    TypeName result =
        routine->result_count ? lcx_type_name(routine->results[0]) : (TypeName){"void"};
    lcx_text_add(text, "\nINLINE %s %s(Progress *progress_%s", result.text, name,
                 routine->is_loop ? ", i64 row_, i64 column_" : "");
    for (int n = 0; n < routine->parameter_count; n++)
        write_parameter(text, &routine->parameters[n]);
    for (int n = 1; n < routine->result_count; n++)
        lcx_text_add(text, ", %s *result%d", TYPE_NAME(routine->results[n]), n);
    lcx_text_add(text, ") {\n");
    for (int n = 0; n < routine->parameter_count; n++)
        lcx_text_add(text, "    typedef %s %s_t;\n", TYPE_NAME(routine->parameters[n].dtype),
                     routine->parameters[n].name);
    lcx_text_add(text, "{\n");
    write_own_lines(text, routine->name, "", routine->body);
    lcx_text_add(text, "}\nstop_:\n    return");
    if (routine->result_count) lcx_text_add(text, " (%s){0}", result.text);
    lcx_text_add(text, ";\n}\n");
}

static bool has_new_preamble(const Step *step, int number) {
    const char *preamble = step->routines[number]->definition.preamble;
    for (int n = 0; n < number; n++)
        if (strcmp(step->routines[n]->definition.preamble, preamble) == 0) return false;
    return *preamble;
}

void lcx_write_routines(Text *text, const Step *step) {
    if (!step->routines[0]) return;
    bool has_builtins = false;
    for (int n = 0; n < MAX_ROUTINES && step->routines[n]; n++) {
        const lcl_definition *routine = &step->routines[n]->definition;
        if (!routine->is_plain && !has_builtins) lcx_text_add(text, "\n%s", lcx_builtins_cl);
        has_builtins |= !routine->is_plain;
        if (has_new_preamble(step, n))
            write_own_lines(text, routine->name, " preamble", routine->preamble);
        char name[24];
        snprintf(name, sizeof name, "routine_%d", n);
        lcx_write_routine(text, routine, name);
    }
}

/* A parameter, a row and a column are scalars in both kernel shapes. */
static void write_lane(Text *text, lcl_dtype dtype, Value value) {
    if (value >= MAX_INSTRUCTIONS) lcx_write_value(text, value);
    else if (!is_complex(dtype)) lcx_text_add(text, "LANE_OF(%s, v%d)", TYPE_NAME(dtype), value);
    else
        lcx_text_add(text, "(%s){LANE_OF(%s, v%d.re), LANE_OF(%s, v%d.im)}", TYPE_NAME(dtype),
                     TYPE_NAME(part_dtype(dtype)), value, TYPE_NAME(part_dtype(dtype)), value);
}

static void write_argument(Text *text, const Instruction *argument) {
    lcx_text_add(text, ", ");
    if (argument->input_count == 0) lcx_text_add(text, "1");
    else if (argument->operand_type == TYPE_INDEX) lcx_text_add(text, "(SIGNED(ix))");
    if (argument->input_count > 0) write_lane(text, argument->operand_type, argument->inputs[0]);
    if (argument->input_count < 2) return;
    lcx_text_add(text, " + ");
    lcx_write_value(text, argument->inputs[1]);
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
        lcx_text_add(text, "            LANE_OF(%s, v%d_%d%s) = r%d%s;\n", part.text, call, n,
                     fields[field], n, fields[field]);
}

static void write_invocation(Text *text, const Instruction *call, const lcl_definition *routine) {
    const Instruction *argument = call;
    while (argument[-1].code == CODE_ARGUMENT) argument--;
    lcx_text_add(text, "%sroutine_%d(&progress", routine->result_count ? "r0 = " : "",
                 call->detail);
    while (argument < call) write_argument(text, argument++);
    for (int n = 1; n < routine->result_count; n++) lcx_text_add(text, ", &r%d", n);
    lcx_text_add(text, ");\n");
}

static void write_progress(Text *text, const Instruction *call) {
    bool reports = call->code == CODE_CALL && call->input_count > 0;
    lcx_text_add(text, "            Progress progress = {");
    if (reports) lcx_write_value(text, call->inputs[0]);
    else lcx_text_add(text, "0");
    if (call->code == CODE_MERGE) lcx_text_add(text, ", %d", call->operand_type);
    if (call->input_count == 3)
        lcx_text_add(text, ", p%d", call->inputs[2] - VALUE_FIRST_PARAMETER);
    lcx_text_add(text, "};\n");
}

void lcx_write_routine_call(Text *text, const Step *step, int number) {
    const Instruction *call = &step->instructions[number];
    const Routine *called = step->routines[call->detail];
    const lcl_definition *routine = &called->definition;
    bool merges = call->code == CODE_MERGE;
    for (int n = 0; n < routine->result_count; n++)
        declare_result(text, routine->results[n], number, n);
    if (merges) lcx_text_add(text, "u32v v%d;", number);
    bool spares_are_free = !called->has_loops && !routine->is_loop && call->input_count == 0;
    lcx_text_add(text, "\n        %s {\n", merges || spares_are_free ? "CALL_ALL" : "CALL_REAL");
    write_progress(text, call);
    for (int n = 0; n < routine->result_count; n++)
        lcx_text_add(text, "            %s r%d = {0};\n", TYPE_NAME(routine->results[n]), n);
    lcx_text_add(text, "            ");
    if (merges) lcx_text_add(text, "if (LANE_OF(b8, v%d)) ", call->inputs[0]);
    write_invocation(text, call, routine);
    for (int n = 0; n < routine->result_count; n++)
        write_result(text, routine->results[n], number, n);
    if (merges) lcx_text_add(text, "            LANE_OF(u32, v%d) = progress.failure;\n", number);
    else if (call->input_count > 0)
        lcx_text_add(
            text,
            "            if (progress.failure)\n"
            "                record_failure(p%d, p%d, progress.failure, progress.number);\n",
            call->inputs[0] - VALUE_FIRST_PARAMETER, call->inputs[1] - VALUE_FIRST_PARAMETER);
    lcx_text_add(text, "        }");
}
