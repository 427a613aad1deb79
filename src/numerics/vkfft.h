/* Plans of VkFFT's, which run out of place. */
#ifndef LCX_VKFFT_H
#define LCX_VKFFT_H

#include "luacl_opencl.h"
#include "numerics/transform.h"

typedef struct FftPlan FftPlan;

/* The buffers of a run. An inverse real transform overwrites its input. */
enum { FFT_INPUT, FFT_OUTPUT, FFT_SCRATCH, FFT_BUFFER_COUNT };

FftPlan *lcx_fft_plan_create(lcl_context *context, const Transform *transform);

void lcx_fft_plan_discard(void *plan);

/* The scratch memory that a run needs, which may be none. */
uint64_t lcx_fft_plan_scratch_bytes(const FftPlan *plan);

/* About how much of the device's memory the plan's tables hold. */
uint64_t lcx_fft_plan_bytes(const FftPlan *plan);

lcl_status lcx_fft_plan_run(FftPlan *plan, cl_command_queue queue,
                            const cl_mem buffers[FFT_BUFFER_COUNT]);

#endif
