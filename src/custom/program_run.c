/* Running a program's kernel. The static functions are called within a scope. */
#include "custom/program.h"
#include "luacl_opencl.h"
#include "runtime/watch.h"

#include <math.h>
#include <string.h>

typedef struct {
    const lcl_program *program;
    const ProgramKernel *kernel;
    lcl_range range;
    const lcl_array *const *arguments;
    lcl_array *buffers[LCL_MAX_PARAMETERS]; /* for each array: it, or a copy that starts a buffer */
} Run;

static lcl_status check_range(Run *run) {
    lcl_range *range = &run->range;
    const size_t *required = run->kernel->required_group;
    if (range->dimensions < 1 || range->dimensions > 3)
        return lcx_fail(LCL_INVALID, "global has 1 to 3 sizes, not %d", range->dimensions);
    bool has_group = range->group[0] || required[0];
    double items = 1;
    for (int n = 0; n < 3; n++) {
        int64_t global = n < range->dimensions ? range->global[n] : 1, *group = &range->group[n];
        if (*group == 0 && has_group && (required[0] || n >= range->dimensions))
            *group = required[0] ? (int64_t)required[n] : 1;
        if (global < 0 || global > MAX_ELEMENTS)
            return lcx_fail(LCL_INVALID, "%" PRId64 " is not a global size", global);
        if (has_group && (*group < 1 || global % *group != 0))
            return lcx_fail(LCL_INVALID,
                            "the global size %" PRId64
                            " is not a multiple of the group's, %" PRId64,
                            global, *group);
        if (required[0] && *group != (int64_t)required[n])
            return lcx_fail(LCL_INVALID, "the source requires a group of (%zu, %zu, %zu)",
                            required[0], required[1], required[2]);
        items *= (double)*group;
    }
    return items <= (double)run->kernel->most_items
               ? LCL_OK
               : lcx_fail(LCL_INVALID, "a group has at most %zu work-items here, not %.0f",
                          run->kernel->most_items, items);
}

static lcl_status read_number(const lcl_array *argument, lcl_dtype dtype, Element *element) {
    if (argument->node) return lcx_fail(LCL_INVALID, "takes a number, not an array");
    lcl_value value = argument->scalar;
    if (value.kind == LCL_KIND_FLOAT && is_integer(dtype)) {
        if (value.as.real != floor(value.as.real) || fabs(value.as.real) >= 0x1p63)
            return lcx_fail(LCL_INVALID, "takes an integer, not a fraction");
        value = integer_value((int64_t)value.as.real);
    }
    return lcl_value_store(value, dtype, element);
}

static lcl_status pass_local(const Run *run, int n, ProgramType type) {
    Element element;
    TRY(read_number(run->arguments[n], LCL_INT64, &element));
    int64_t count = lcl_value_load(LCL_INT64, &element).as.integer;
    int64_t size =
        type.dtype == LCL_ANY_DTYPE ? 1 : type.width * (int64_t)lcl_dtype_size(type.dtype);
    int64_t most = run->program->context->device.local_bytes / size;
    if (count < 1 || count > most)
        return lcx_fail(LCL_INVALID,
                        "local memory has room for 1 to %" PRId64 " elements, not %" PRId64, most,
                        count);
    return lcx_program_pass(run->kernel, n, NULL, (size_t)(count * size));
}

static lcl_status pass_scalar(const Run *run, int n, ProgramType type) {
    if (type.width == 2 && is_float(type.dtype)) type = (ProgramType){complex_dtype(type.dtype), 1};
    if (type.dtype == LCL_ANY_DTYPE || type.width > 1)
        return lcx_fail(LCL_INVALID, "this type can't be passed; pass a pointer to it");
    Element element;
    TRY(read_number(run->arguments[n], type.dtype, &element));
    return lcx_program_pass(run->kernel, n, &element, lcl_dtype_size(type.dtype));
}

/* A complex array passes for its parts, and a bool one for bytes that are only read. */
static lcl_status take_array(Run *run, int n, ProgramType type) {
    const lcl_array *array = run->arguments[n];
    bool is_const = run->kernel->parameters[n].is_const;
    if (!array->node) return lcx_fail(LCL_INVALID, "takes an array, not a number");
    if (array->context != run->program->context)
        return lcx_fail(LCL_INVALID, "the array is in another context");
    lcl_dtype dtype = part_dtype(array->node->dtype);
    if (type.dtype != LCL_ANY_DTYPE && dtype != type.dtype &&
        !(dtype == LCL_BOOL && is_const && lcl_dtype_size(type.dtype) == 1))
        return lcx_fail(LCL_INVALID, "takes an array of %s, not %s", lcl_dtype_name(type.dtype),
                        lcl_dtype_name(array->node->dtype));
    if (array->read_only && !is_const)
        return lcx_fail(LCL_INVALID, "the array is read-only, so the pointer must be const");
    bool starts_buffer = array->layout.offset == 0 && lcx_layout_is_contiguous(&array->layout);
    return (run->buffers[n] = starts_buffer ? lcl_view(array) : lcl_copy(array)) ? LCL_OK
                                                                                 : lcx_failure();
}

static lcl_status take_argument(Run *run, int n) {
    const ProgramParameter *parameter = &run->kernel->parameters[n];
    if (!run->arguments[n]) return lcx_failure();
    ProgramType type = lcx_program_type(run->program, parameter->type);
    lcl_status status = !type.is_pointer ? pass_scalar(run, n, type)
                        : parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL
                            ? pass_local(run, n, type)
                            : take_array(run, n, type);
    return status == LCL_OK ? LCL_OK
                            : lcx_fail(status, "argument %d (%s %s): %s", n + 1, parameter->type,
                                       parameter->name, lcl_error());
}

/* Acquires the buffers from `n` on, and launches while it has them. */
static lcl_status launch(const Run *run, int n) {
    lcl_context *context = run->program->context;
    if (n == run->kernel->parameter_count) {
        double start = lcx_measure_begin(context);
        TRY(lcx_program_launch(context_queue(context), run->kernel, &run->range,
                               context->device.local_bytes));
        context->totals.launches++;
        lcx_measure_end(context, start,
                        (lcl_measurement){run->kernel->name, (uintptr_t)run->kernel, 0});
        return LCL_OK;
    }
    if (!run->buffers[n]) return launch(run, n + 1);
    cl_mem memory;
    TRY(lcl_opencl_acquire(run->buffers[n], !run->kernel->parameters[n].is_const, &memory,
                           &(int64_t){0}));
    lcl_status status = lcx_program_pass(run->kernel, n, &memory, sizeof(cl_mem));
    if (status == LCL_OK) status = launch(run, n + 1);
    lcl_status released = lcl_opencl_release(run->buffers[n]);
    return status == LCL_OK ? released : status;
}

static lcl_status run_kernel(Run *run, int count) {
    int wanted = run->kernel->parameter_count;
    if (wanted > LCL_MAX_PARAMETERS)
        return lcx_fail(LCL_INVALID, "has more than %d parameters", LCL_MAX_PARAMETERS);
    if (count != wanted)
        return lcx_fail(LCL_INVALID, "takes %d argument%s, not %d", wanted, wanted == 1 ? "" : "s",
                        count);
    TRY(lcl_budget_check());
    TRY(check_range(run));
    for (int n = 0; n < count; n++) TRY(take_argument(run, n));
    for (int n = 0; n < run->range.dimensions; n++)
        if (run->range.global[n] == 0) return LCL_OK;
    for (int n = 0; n < count; n++)
        if (run->buffers[n]) TRY(lcl_eval(&run->buffers[n], 1));
    TRY(launch(run, 0));
    for (int n = 0; n < count; n++)
        if (run->buffers[n] && run->buffers[n]->node != run->arguments[n]->node &&
            !run->kernel->parameters[n].is_const)
            TRY(lcl_assign(lcl_view(run->arguments[n]), run->buffers[n]));
    return LCL_OK;
}

lcl_status lcl_program_run(lcl_program *program, const char *kernel, const lcl_range *range,
                           const lcl_array *const *arguments, int count) {
    if (!program || !kernel || !range) return lcx_failure();
    Run run = {program, NULL, *range, arguments};
    for (int n = 0; n < program->built.kernel_count; n++)
        if (strcmp(program->built.kernels[n].name, kernel) == 0)
            run.kernel = &program->built.kernels[n];
    if (!run.kernel) return lcx_fail(LCL_INVALID, "program: there is no kernel '%s'", kernel);
    lcl_scope scope = lcl_scope_begin();
    context_lock(program->context); /* a kernel holds its arguments until it is launched */
    lcl_status status = run_kernel(&run, count);
    context_unlock(program->context);
    lcl_scope_end(scope);
    return status == LCL_OK ? LCL_OK : lcx_blame(kernel);
}
