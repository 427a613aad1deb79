/* Binding a plan's memory, launching it, and handing its outputs to their nodes. */
#include "base/budget.h"
#include "codegen/source.h"
#include "schedule/plan.h"

#include <inttypes.h>
#include <stdlib.h>

Result lcx_pretended_result;

/* What a run holds while it lasts. */
typedef struct {
    Plan *plan;
    Storage *outputs[MAX_PARAMETERS]; /* by parameter */
    int bound, output_count;
    Buffer *scratch, *fault_word;
    Fault fault;
} Run;

static lcl_status take_buffer(lcl_context *context, Buffer **buffer, size_t bytes, bool cleared) {
    TRY(lcx_budget_fits(bytes));
    if (!(*buffer = lcx_pool_take(context, bytes))) return lcx_failure();
    return cleared ? context_driver(context)->clear(context->queue, (*buffer)->memory, bytes)
                   : LCL_OK;
}

static lcl_status bind(Run *run, int parameter) {
    Plan *plan = run->plan;
    const Source *source = &plan->sources[parameter];
    Memory **memory = &plan->arguments[parameter].as.memory;
    Node *node = source->origin;
    if (source->role == ROLE_FAULT) {
        TRY(take_buffer(plan->context, &run->fault_word, sizeof(Fault), true));
        *memory = run->fault_word->memory;
    } else if (source->role == ROLE_OUTPUT) {
        Storage *storage = run->outputs[parameter] =
            lcx_storage_create(plan->context, (size_t)node_bytes(node));
        if (!storage) return lcx_failure();
        run->output_count++;
        *memory = storage->buffer->memory;
    } else if (source->role == ROLE_INPUT || source->role == ROLE_IN_PLACE) {
        Storage *storage = storage_of(node);
        TRY(lcx_storage_share(storage, source->role == ROLE_IN_PLACE));
        if (storage->fault.happened) run->fault = storage->fault;
        *memory = storage->buffer->memory;
    }
    return LCL_OK;
}

static lcl_status launch(Run *run, Kernel *kernel, const Launches *launches) {
    Plan *plan = run->plan;
    lcl_context *context = plan->context;
    if (launches->scratch_bytes > 0)
        TRY(take_buffer(context, &run->scratch, (size_t)launches->scratch_bytes,
                        launches->clear_scratch));
    Argument *last = &plan->arguments[plan->argument_count];
    last[0] = (Argument){{run->scratch ? run->scratch->memory : NULL}, 0};
    for (int n = 0; n < 2; n++) {
        if (launches->groups[n] == 0) continue;
        last[1] = (Argument){{.bits = n == launches->flagged}, sizeof(int32_t)};
        TRY(context_driver(context)->launch(context->queue, kernel, plan->arguments,
                                            plan->argument_count + 2 * launches->phased,
                                            (size_t)launches->groups[n], plan->step.group));
        context->totals.launches++;
    }
    return LCL_OK;
}

static lcl_status execute(Run *run, const Launches *launches) {
    lcl_context *context = run->plan->context;
    TRY(lcl_budget_check());
    Kernel *kernel = lcx_kernel_for(context, &run->plan->step);
    if (!kernel) return lcx_failure();
    while (run->bound < run->plan->step.parameter_count) {
        run->outputs[run->bound] = NULL;
        TRY(bind(run, run->bound++));
    }
    TRY(launch(run, kernel, launches));
    if (!run->fault_word || run->fault.happened || run->output_count == 0) return LCL_OK;
    return context_driver(context)->read(context->queue, run->fault_word->memory, 0, &run->fault,
                                         sizeof run->fault);
}

/* Filling one output can free the graph beneath it, with other outputs in it, so they are held. */
static void deliver(Run *run) {
    Plan *plan = run->plan;
    for (int n = 0; n < plan->visit_count; n++) plan->visits[n].node->notes.computed = true;
    for (int n = 0; n < run->bound; n++)
        if (run->outputs[n]) node_retain(plan->sources[n].origin);
    for (int n = 0; n < run->bound; n++) {
        if (!run->outputs[n]) continue;
        Node *node = plan->sources[n].origin;
        run->outputs[n]->fault = run->fault;
        node->checks_indices = run->fault.happened;
        lcx_node_fill(node, &run->outputs[n]->result);
        lcx_node_release(node);
        run->outputs[n] = NULL;
    }
}

static lcl_status describe(Plan *plan, const Launches *launches) {
    char *source = lcx_source(&plan->step, plan->tuning);
    if (!source) return lcx_failure();
    lcx_text_add(plan->explanation, "/* Kernel %d: %s", ++plan->explained,
                 plan->step.skeleton->name);
    for (int n = 0; n < plan->step.parameter_count; n++) {
        Role role = plan->sources[n].role;
        Node *node = plan->sources[n].origin;
        if (role != ROLE_INPUT && role != ROLE_OUTPUT) continue;
        lcx_text_add(plan->explanation, "\n * %s %" PRId64 " %s",
                     role == ROLE_INPUT ? "reads" : "writes", node->size,
                     lcl_dtype_name(node->dtype));
        if (role == ROLE_OUTPUT) node->result = &lcx_pretended_result;
    }
    lcx_text_add(plan->explanation, "\n * launches: %d */\n%s\n",
                 (launches->groups[0] > 0) + (launches->groups[1] > 0), source);
    free(source);
    return LCL_OK;
}

lcl_status lcx_plan_run(Plan *plan, const Launches *launches) {
    if (plan->outcome != PLAN_READY) return LCL_OK;
    if (plan->explanation) return describe(plan, launches);
    Run run;
    run.plan = plan;
    run.bound = run.output_count = 0;
    run.scratch = run.fault_word = NULL;
    run.fault = (Fault){0};
    lcl_status status = execute(&run, launches);
    if (run.fault.happened && run.output_count > 1) lcx_plan_stop(plan, PLAN_FAULT);
    if (status == LCL_OK && plan->outcome == PLAN_READY) deliver(&run);
    for (int n = 0; n < run.bound; n++) lcx_storage_release(run.outputs[n]);
    lcx_pool_give(plan->context, run.scratch);
    lcx_pool_give(plan->context, run.fault_word);
    return status;
}
