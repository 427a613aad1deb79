/* Running a plan, whole if it can be, and handing its outputs to their nodes. */
#include "schedule/run.h"

#include "codegen/source.h"
#include "luacl/budget.h"

#include <inttypes.h>
#include <stdlib.h>

Result lcx_pretended_result;

Storage *lcx_run_storage(const Run *run, const Node *node) {
    for (const Output *output = run->outputs; output < run->outputs + run->output_count; output++)
        if (output->node == node) return output->storage;
    return storage_of(node);
}

bool lcx_plan_is_large(const Plan *plan, const Launches *launches) {
    if (plan->outcome != PLAN_READY) return false;
    int64_t bytes = launches->scratch_bytes, largest = lcx_largest_shard(plan->context);
    for (int n = 0; n < plan->argument_count; n++) {
        if (plan->arguments[n].bytes) continue;
        if (n >= plan->step.parameter_count) {
            const Storage *own = plan->arguments[n].as.storage;
            bytes += own ? own->bytes : 0;
        } else if (is_node_memory(plan->sources[n].role)) {
            const Node *node = plan->sources[n].origin;
            const Storage *storage = storage_of(node);
            if (storage ? storage->shard_count > 1 || is_barely_read(plan, storage, node->size) ||
                              is_better_left_in_file(plan, storage)
                        : node_bytes(node) > largest || node->notes.destination)
                return true;
            bytes += storage ? lcx_storage_footprint(storage) : node_bytes(node);
        }
    }
    return bytes > lcx_device_room(plan->context);
}

/* Makes the outputs' storage, and passes on an input's fault. */
static lcl_status prepare(Run *run) {
    const Plan *plan = run->plan;
    for (const Source *source = plan->sources; source < plan->sources + plan->step.parameter_count;
         source++) {
        Node *node = source->origin;
        if (source->role == ROLE_OUTPUT) {
            Storage *storage = node->notes.destination
                                   ? node->notes.destination
                                   : lcx_storage_create(plan->context, node_bytes(node));
            if (!storage) return lcx_failure();
            run->outputs[run->output_count++] = (Output){node, storage};
        } else if (is_node_memory(source->role) && storage_of(node)->fault.happened) {
            run->fault = storage_of(node)->fault;
        }
    }
    return LCL_OK;
}

static lcl_status run_whole(Run *run, const Launches *launches) {
    Bindings bindings;
    bindings.count = 0;
    bindings.bytes = 0;
    lcl_status status = lcx_run_launch(run, launches, &bindings);
    lcx_unbind(&bindings, run->plan->context);
    return status;
}

static lcl_status execute(Run *run, const Launches *launches, const Tiling *tiling) {
    Plan *plan = run->plan;
    TRY(lcl_budget_check());
    TRY(prepare(run));
    bool in_tiles =
        tiling && (tile_work(plan) > most_work(plan) || lcx_plan_is_large(plan, launches));
    TRY(in_tiles ? lcx_run_tiles(run, tiling) : run_whole(run, launches));
    if (!run->fault_word || run->fault.happened || run->output_count == 0) return LCL_OK;
    Copy copy = {run->fault_word->memory, 0, sizeof run->fault, &run->fault, true};
    return context_driver(plan->context)->read(context_queue(plan->context), copy);
}

/* Filling one output can free the graph beneath it, with other outputs in it, so they are held. */
static void deliver(Run *run) {
    Plan *plan = run->plan;
    const Output *end = run->outputs + run->output_count;
    for (int n = 0; n < plan->visit_count; n++) plan->visits[n].node->notes.computed = true;
    for (const Output *output = run->outputs; output < end; output++) node_retain(output->node);
    for (const Output *output = run->outputs; output < end; output++) {
        output->storage->fault = run->fault;
        output->node->checks_indices = run->fault.happened;
        output->node->notes.destination = NULL;
        lcx_node_fill(output->node, &output->storage->result);
        lcx_node_release(output->node);
    }
    run->output_count = 0;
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

lcl_status lcx_plan_run(Plan *plan, const Launches *launches, const Tiling *tiling) {
    if (plan->outcome != PLAN_READY) return LCL_OK;
    if (plan->explanation) return describe(plan, launches);
    Run run;
    run.plan = plan;
    run.output_count = 0;
    run.fault_word = NULL;
    run.fault = (Fault){0};
    lcl_status status = execute(&run, launches, tiling);
    if (run.fault.happened && run.output_count > 1) lcx_plan_stop(plan, PLAN_FAULT);
    if (status == LCL_OK && plan->outcome == PLAN_READY) deliver(&run);
    for (const Output *output = run.outputs; output < run.outputs + run.output_count; output++)
        if (!output->node->notes.destination) lcx_storage_release(output->storage);
    lcx_pool_give(plan->context, run.fault_word);
    return status;
}
