/* Making users' functions. */
#include "array/call.h"
#include "base/words.h"

#include <stdlib.h>

#define MAX_COST (1 << 18)

static bool is_dtype(lcl_dtype dtype, bool may_be_open) {
    return (unsigned)dtype < LCL_DTYPE_COUNT || (may_be_open && dtype == LCL_ANY_DTYPE);
}

static bool check_parameter(const lcl_definition *definition, int number, bool may_be_open) {
    const lcl_parameter *parameter = &definition->parameters[number];
    const char *name = definition->name;
    if (!is_identifier(parameter->name))
        return lcx_refuse("%s: '%s' can't be a name in C", name,
                          parameter->name ? parameter->name : "");
    for (int n = 0; n < number; n++)
        if (strcmp(definition->parameters[n].name, parameter->name) == 0)
            return lcx_refuse("%s: the name '%s' is given twice", name, parameter->name);
    lcl_passing last = definition->is_loop ? LCL_WRITTEN_TABLE : LCL_TABLE;
    int most_axes = parameter->passing == LCL_ELEMENT ? 0 : LCL_MAX_AXES;
    return (is_dtype(parameter->dtype, may_be_open) && (unsigned)parameter->passing <= last &&
            parameter->axes >= 0 && parameter->axes <= most_axes) ||
           lcx_refuse("%s: '%s' has a bad type, passing or number of axes", name, parameter->name);
}

static bool check_definition(const lcl_definition *definition, bool may_be_open) {
    const char *name = definition->name;
    if (!is_identifier(name))
        return lcx_refuse("define: '%s' can't be a name in C", name ? name : "");
    if (!definition->body || definition->failure_count < 0 || definition->cost > MAX_COST)
        return lcx_refuse("%s: needs a body, and counts that are in range", name);
    int axes = 0, results = definition->result_count;
    if ((unsigned)definition->parameter_count > LCL_MAX_PARAMETERS)
        return lcx_refuse("%s: uses more than %d arrays and numbers", name, LCL_MAX_PARAMETERS);
    if (definition->is_loop ? results != 0 : results < 1 || results > LCL_MAX_RESULTS)
        return lcx_refuse("%s: a function has 1 to %d results, and a loop none, not %d", name,
                          LCL_MAX_RESULTS, results);
    for (int n = 0; n < results; n++)
        if (!is_dtype(definition->results[n], may_be_open))
            return lcx_refuse("%s: %d is not a type", name, (int)definition->results[n]);
    for (int n = 0; n < definition->parameter_count; axes += definition->parameters[n++].axes)
        if (!check_parameter(definition, n, may_be_open)) return false;
    return axes <= MAX_TABLE_AXES ||
           lcx_refuse("%s: its arrays have more than %d axes in all", name, MAX_TABLE_AXES);
}

lcl_function *lcl_define_typed(const lcl_definition *definition) {
    if (!definition) lcx_failure();
    return definition && check_definition(definition, false) ? lcx_routine_intern(definition)
                                                             : NULL;
}

lcl_function *lcl_define(const char *name, const char *const *parameters, int count,
                         const char *body, lcl_dtype dtype, const char *preamble) {
    lcl_parameter open[LCL_MAX_PARAMETERS];
    for (int n = 0; n < smaller(count, LCL_MAX_PARAMETERS); n++)
        open[n] = (lcl_parameter){parameters[n], LCL_ANY_DTYPE};
    lcl_definition definition = {name, preamble, body, open, &dtype, NULL, count, 1};
    if (!check_definition(&definition, true)) return NULL;
    if (count == 0) return lcx_refuse("%s: needs a parameter", name);
    if (!has_word(body, "return")) return lcx_refuse("%s: the body must `return` its value", name);
    Text typed = {0};
    lcx_text_add(&typed, "typedef %s_t T; %s", parameters[0], body);
    if (!(definition.body = lcx_text_finish(&typed))) return NULL;
    lcl_function *function = lcx_routine_intern(&definition);
    free(typed.data);
    return function;
}

void lcl_function_release(lcl_function *function) { lcx_routine_release(function); }

Routine *lcx_specialise(const Routine *routine, lcl_dtype dtype) {
    lcl_definition typed = routine->definition;
    if (typed.parameter_count == 0 || typed.parameters[0].dtype != LCL_ANY_DTYPE)
        return lcx_routine_retain(routine);
    lcl_parameter parameters[LCL_MAX_PARAMETERS];
    for (int n = 0; n < typed.parameter_count; n++)
        parameters[n] = (lcl_parameter){typed.parameters[n].name, dtype};
    typed.parameters = parameters;
    if (typed.results[0] == LCL_ANY_DTYPE) typed.results = &dtype;
    return lcx_routine_intern(&typed);
}

bool lcx_is_operator(const lcl_operator *candidate, const char *name) {
    bool complete = candidate && candidate->function;
    for (int n = 0; complete && n < candidate->extra_count; n++) complete = candidate->extras[n];
    if (!complete) return lcx_failure() == LCL_OK;
    const lcl_definition *definition = &candidate->function->definition;
    const lcl_parameter *pair = definition->parameters;
    return (candidate->extra_count >= 0 &&
            definition->parameter_count == 2 + candidate->extra_count &&
            definition->result_count == 1 && pair[0].dtype == pair[1].dtype &&
            pair[0].passing == LCL_ELEMENT && pair[1].passing == LCL_ELEMENT) ||
           lcx_refuse("%s: %s must take two values of one type, and give one", name,
                      definition->name);
}
