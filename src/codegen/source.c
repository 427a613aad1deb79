/* A kernel is settings, the prelude, generated declarations and sections, and a skeleton. */
#include "codegen/source.h"

#include "base/integer.h"
#include "codegen/routines.h"
#include "kernels/kernels.h"

#include <stdio.h>

TypeName lcx_type_name(int type) {
    TypeName name = {"ix"};
    if (type != TYPE_INDEX)
        snprintf(name.text, sizeof name.text, "%c%d", "biufc"[lcl_dtype_kind(type)],
                 (unsigned char)(8 * lcl_dtype_size(type)));
    return name;
}

static bool uses_codes(const Step *step, Code first, Code last) {
    for (int n = 0; n < step->instruction_count; n++)
        if (step->instructions[n].code >= first && step->instructions[n].code <= last) return true;
    return false;
}

static bool uses_random(const Step *step) {
    return uses_codes(step, CODE_RANDOM_ONE, CODE_RANDOM_POISSON);
}

/* A bit for each type. The prelude defines functions for these alone, which is quicker to compile.
 */
static unsigned used_types(const Step *step) {
    unsigned types = uses_random(step) ? 1u << LCL_UINT32 | 1u << LCL_UINT64 : 0;
    for (int n = 0; n < step->instruction_count; n++)
        types |= 1u << step->instructions[n].type | 1u << part_dtype(step->instructions[n].type);
    return types | lcx_routine_types(step);
}

static void write_type_list(Text *text, const char *macro, unsigned types, bool floats) {
    lcx_text_add(text, "#define %s(DO)", macro);
    for (lcl_dtype dtype = 0; dtype < LCL_DTYPE_COUNT; dtype++)
        if (types >> dtype & 1 && !is_complex(dtype) && is_float(dtype) == floats)
            lcx_text_add(text, " DO(%s)", TYPE_NAME(dtype));
    lcx_text_add(text, "\n");
}

static void write_settings(Text *text, const Step *step, const Tuning *tuning) {
    unsigned types = used_types(step);
    const struct {
        const char *name;
        int value;
    } common[] = {
        {"GROUP", step->group},
        {"LANES", step->lanes},
        {"WARP", tuning->ptx ? 32 : 1},
        {"PTX", tuning->ptx},
        {"REDUX", tuning->redux},
        {"REGISTERS", (int)step->registers},
        {"ATOMICS_64", tuning->atomics64},
        {"FAST_MATH", tuning->fast_math},
        {"SIMULATED", tuning->simulated},
        {"USES_DOUBLES", (int)(types >> LCL_FLOAT64 & 1)},
    };
    for (int n = 0; n < COUNT_OF(common); n++)
        lcx_text_add(text, "#define %s %d\n", common[n].name, common[n].value);
    for (int n = 0; n < MAX_SETTINGS && step->skeleton->settings[n]; n++)
        lcx_text_add(text, "#define %s %d\n", step->skeleton->settings[n], step->settings[n]);
    lcx_text_add(text, "#define ix %s\n", step->wide ? "u64" : "u32");
    write_type_list(text, "EACH_INTEGER", types, false);
    write_type_list(text, "EACH_FLOAT", types, true);
}

/* The same texts serve each complex type in turn. */
static void write_complex_types(Text *text, unsigned types, const Tuning *tuning) {
    for (lcl_dtype dtype = LCL_COMPLEX64; dtype <= LCL_COMPLEX128; dtype++)
        if (types >> dtype & 1)
            lcx_text_add(
                text, "\n#define COMPLEX %s\n#define PART %s\n%s%s#undef COMPLEX\n#undef PART\n",
                TYPE_NAME(dtype), TYPE_NAME(part_dtype(dtype)),
                tuning->gpu_shape ? lcx_complex_gpu_cl : lcx_complex_cpu_cl, lcx_complex_cl);
}

static void write_prelude(Text *text, const Step *step, const Tuning *tuning) {
    if (tuning->gpu_shape) lcx_text_add(text, "%s%s", lcx_types_cl, lcx_values_gpu_cl);
    else
        lcx_text_add(text, "%s%s%s%s%s", lcx_plain_c_cl, lcx_plain_math_cl, lcx_types_cl,
                     lcx_values_cpu_cl, lcx_math_cpu_cl);
    lcx_text_add(text, "%s%s", lcx_operations_cl, lcx_indices_cl);
    if (uses_random(step))
        lcx_text_add(text, "%s%s", lcx_random_cl,
                     tuning->gpu_shape ? lcx_random_gpu_cl : lcx_random_cpu_cl);
    if (uses_codes(step, CODE_SEARCH_LEFT, CODE_SEARCH_RIGHT))
        lcx_text_add(text, "%s", lcx_search_cl);
    if (step->routines[0]) lcx_text_add(text, "%s", lcx_routines_cl);
    if (uses_codes(step, CODE_STORE_ADDED, CODE_STORE_ADDED) ||
        lcx_routines_mention(step, "add_to_"))
        lcx_text_add(text, "%s", lcx_atomics_cl);
    write_complex_types(text, used_types(step), tuning);
}

static void write_parameters(Text *text, const Step *step) {
    static const char *const before[] = {"", "GLOBAL const ", "GLOBAL "};
    lcx_text_add(text, "\n#define PARAMETERS");
    for (int n = 0; n < step->parameter_count; n++) {
        Parameter parameter = step->parameters[n];
        lcx_text_add(text, "%s %s%s %sp%d", n ? "," : "", before[parameter.passing],
                     TYPE_NAME(parameter.type),
                     parameter.passing == PASS_SCALAR ? "" : "*restrict ", n);
    }
    lcx_text_add(text, "\n#define ARGUMENTS");
    for (int n = 0; n < step->parameter_count; n++) lcx_text_add(text, "%s p%d", n ? "," : "", n);
}

static void write_state(Text *text, const Step *step) {
    int stages = 0;
    lcx_text_add(text, "\n#define EACH_FIELD(DO)");
    for (int n = 0; n < step->field_count; n++) {
        lcx_text_add(text, " DO(%d, %s, s%d)", step->fields[n].stage,
                     TYPE_NAME(step->fields[n].type), n);
        stages = (int)larger(stages, step->fields[n].stage + 1);
    }
    for (int n = 0; n < step->field_count; n++)
        lcx_text_add(text, "\n#define FIELD_%d %s", n, TYPE_NAME(step->fields[n].type));
    lcx_text_add(text, "\n#define STAGES %d\n#define EACH_STAGE(DO)", stages);
    for (int stage = 0; stage < stages; stage++) lcx_text_add(text, " DO(%d)", stage);
    lcx_text_add(text, "\n\ntypedef struct State%s", step->field_count ? " {" : "");
    for (int n = 0; n < step->field_count; n++)
        lcx_text_add(text, " %sv s%d;", TYPE_NAME(step->fields[n].type), n);
    lcx_text_add(text, "%s State;\n", step->field_count ? " }" : "");
}

char *lcx_source(const Step *step, const Tuning *tuning) {
    Text text = {0};
    write_settings(&text, step, tuning);
    write_prelude(&text, step, tuning);
    lcx_write_routines(&text, step, tuning->gpu_shape);
    write_parameters(&text, step);
    write_state(&text, step);
    lcx_write_sections(&text, step, tuning->gpu_shape);
    const char *const *texts = tuning->gpu_shape ? step->skeleton->gpu : step->skeleton->cpu;
    for (int n = 0; n < COUNT_OF(step->skeleton->gpu) && texts[n]; n++)
        lcx_text_add(&text, "\n%s", texts[n]);
    return lcx_text_finish(&text);
}
