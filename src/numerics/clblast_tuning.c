/* CLBlast's state, which belongs to the process: its tuning, and its cache of programs. */
#include "numerics/clblast_tuning.h"

#include "array/handle.h"
#include "base/budget.h"
#include "luacl_opencl.h"

#include <clblast_c.h>

typedef struct {
    bool tuned[LCL_DTYPE_COUNT];
} Preparation;

/* Its programs keep a closed context alive, and would be found again by one at the same address. */
static void clear_cache(void *preparation) {
    (void)preparation;
    CLBlastClearCache();
}

lcl_status lcx_prepare_clblast(lcl_context *context, lcl_dtype dtype) {
    static const char key;
    Preparation *preparation = lcx_attachment(context, &key, sizeof *preparation, clear_cache);
    if (!preparation) return lcx_failure();
    if (preparation->tuned[dtype]) return LCL_OK;
    TRY(lcx_budget_count_build());
    int bits = 8 * (int)lcl_dtype_size(part_dtype(dtype));
    CLBlastPrecision precision = is_complex(dtype) ? 101 * bits : bits;
    CLBlastStatusCode code = CLBlastOverrideParameters(
        lcl_opencl_device(context), "GemmRoutine", precision, 1,
        (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"}, (size_t[]){LARGE_SIDE});
    if (code != CLBlastSuccess)
        return lcx_fail(LCL_DEVICE_ERROR, "CLBlast could not be tuned (error %d)", (int)code);
    preparation->tuned[dtype] = true;
    context->totals.builds++;
    return LCL_OK;
}
