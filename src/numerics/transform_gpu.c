/* Fourier transforms on a GPU, by VkFFT. The static functions are called within a scope, and with
 * the context's lock. */
#include "algorithm/passes.h"
#include "base/budget.h"
#include "numerics/loans.h"
#include "numerics/memo.h"
#include "numerics/vkfft.h"

#include <math.h>

#define TRIAL_LENGTH 480

static FftPlan *plan_for(lcl_context *context, const Transform *transform) {
    MemoKey key = {lcx_fft_plan_discard,
                   {transform->outer, transform->length, transform->inner, transform->dtype,
                    transform->inverse, transform->real}};
    FftPlan *plan = lcx_memo_find(context, &key);
    if (plan) return plan;
    if (lcx_budget_count_build() != LCL_OK || !(plan = lcx_fft_plan_create(context, transform)))
        return NULL;
    context->totals.builds++;
    return lcx_memo_add(context, &key, plan, lcx_fft_plan_bytes(plan)) == LCL_OK ? plan : NULL;
}

static lcl_status launch(FftPlan *plan, Loans *loans, lcl_array *source, lcl_array *output) {
    lcl_context *context = output->context;
    int64_t scratch_bytes = (int64_t)lcx_fft_plan_scratch_bytes(plan);
    TRY(lcx_lend(loans, source, false));
    TRY(lcx_lend(loans, output, true));
    if (scratch_bytes > 0)
        TRY(lcx_lend(loans, lcx_buffer(context, LCL_UINT8, scratch_bytes), true));
    context->totals.launches++;
    return lcx_fft_plan_run(plan, lcl_opencl_queue(context), loans->memory);
}

/* VkFFT would let the imaginary parts at the ends of a real signal's spectrum count. It also
 * overwrites that spectrum, so it needs this copy in any case. */
static lcl_array *with_real_ends(const lcl_array *input, int64_t length) {
    lcl_array *rows = lcl_reshape(input, 2, (int64_t[]){-1, length});
    if (!rows) return NULL;
    lcl_array *position = lcx_axis_positions(rows->context, &rows->layout, 1);
    lcl_array *is_end =
        lcl_bit_or(lcl_eq(position, lcl_integer(0)), lcl_eq(position, lcl_integer(length - 1)));
    return lcl_where(is_end, lcl_real_part(rows), rows);
}

static lcl_array *source_of(const Transform *transform, const lcl_array *input) {
    if (transform->real && transform->inverse)
        return with_real_ends(input, transform->length / 2 + 1);
    return is_whole(input) ? lcl_view(input) : lcl_copy(input);
}

static lcl_array *run(const Transform *transform, const lcl_array *input) {
    lcl_context *context = input->context;
    lcl_array *source = source_of(transform, input);
    if (lcl_eval(&source, 1) != LCL_OK || lcl_budget_check() != LCL_OK) return NULL;
    lcl_array *output =
        lcx_buffer(context, transform_output_dtype(transform),
                   transform->outer * transform_output_length(transform) * transform->inner);
    FftPlan *plan = output ? plan_for(context, transform) : NULL;
    Loans loans = {0};
    return plan && lcx_recall(&loans, launch(plan, &loans, source, output)) == LCL_OK ? output
                                                                                      : NULL;
}

static void forget_trial(void *context) { (void)context; }

/* Some drivers are known to miscompile VkFFT's kernels, and say nothing. */
static lcl_status try_device(lcl_context *context) {
    static const MemoKey passed = {forget_trial};
    if (lcx_memo_find(context, &passed)) return LCL_OK;
    const int64_t length = TRIAL_LENGTH, place = 7;
    float values[TRIAL_LENGTH][2] = {0};
    values[place][0] = 1;
    lcl_array *impulse = lcl_from_data(context, values, LCL_COMPLEX64, 1, &length);
    TRY(lcl_read(impulse ? run(&(Transform){1, length, 1, LCL_COMPLEX64}, impulse) : NULL, values,
                 sizeof values));
    for (int n = 0; n < length; n++) {
        double angle = -2 * M_PI * n * (double)place / (double)length;
        if (!(hypot(values[n][0] - cos(angle), values[n][1] - sin(angle)) < 1e-4))
            return lcx_fail(LCL_DEVICE_ERROR,
                            "%s gets a known Fourier transform wrong; update its driver, or choose "
                            "another device",
                            context->device.info.name);
    }
    return lcx_memo_add(context, &passed, context, 0);
}

lcl_array *lcx_transform_gpu(const Transform *transform, const lcl_array *input) {
    lcl_context *context = input->context;
    context_lock(context);
    lcl_array *output = try_device(context) == LCL_OK ? run(transform, input) : NULL;
    context_unlock(context);
    return output;
}
