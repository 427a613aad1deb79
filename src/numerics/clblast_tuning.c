/* CLBlast's state, which belongs to the process: its tuning, and its cache of programs. */
#include "numerics/clblast_tuning.h"

#include "array/handle.h"
#include "base/budget.h"
#include "luacl_opencl.h"

#include <clblast_c.h>
#include <string.h>

#define MOST_PARAMETERS 16

/* One of CLBlast's kernels, and the names of its parameters. */
typedef struct {
    const char *name;
    size_t count;
    const char *parameters[MOST_PARAMETERS];
} Tunable;

static const Tunable chooser = {"GemmRoutine", 1, {"XGEMM_MIN_INDIRECT_SIZE"}};
static const Tunable small = {
    "XgemmDirect",
    10,
    {"WGD", "KWID", "MDIMCD", "NDIMCD", "MDIMAD", "NDIMBD", "VWMD", "VWND", "PADA", "PADB"}};
static const Tunable large = {"Xgemm",
                              16,
                              {"MWG", "NWG", "KWG", "KWI", "MDIMC", "NDIMC", "MDIMA", "NDIMB",
                               "VWM", "VWN", "SA", "SB", "STRM", "STRN", "KREG", "GEMMK"}};

/* CLBlast has none for NVIDIA's H100 and H200. These were the quickest of a sweep. */
static const struct {
    lcl_dtype dtype;
    const Tunable *kernel;
    size_t values[MOST_PARAMETERS];
} hopper[] = {
    {LCL_FLOAT32, &small, {32, 8, 8, 8, 8, 8, 4, 4, 1, 1}},
    {LCL_FLOAT32, &large, {128, 64, 32, 8, 16, 8, 32, 16, 4, 4, 1, 1, 1, 1, 1, 0}},
    {LCL_FLOAT64, &large, {64, 64, 16, 8, 16, 8, 32, 32, 2, 2, 1, 1, 1, 1, 1, 0}},
    {LCL_COMPLEX64, &large, {64, 64, 16, 8, 16, 8, 32, 32, 2, 2, 1, 1, 1, 1, 1, 0}},
    {LCL_COMPLEX128, &large, {32, 32, 16, 8, 8, 8, 32, 32, 1, 1, 1, 1, 1, 1, 1, 0}},
};

static bool is_hopper(const Device *device) {
    return device->has_ptx &&
           (strstr(device->info.name, "H100") || strstr(device->info.name, "H200"));
}

static lcl_status tune(lcl_context *context, lcl_dtype dtype, const Tunable *kernel,
                       const size_t *values) {
    CLBlastPrecision precision = dtype == LCL_FLOAT32     ? CLBlastPrecisionSingle
                                 : dtype == LCL_FLOAT64   ? CLBlastPrecisionDouble
                                 : dtype == LCL_COMPLEX64 ? CLBlastPrecisionComplexSingle
                                                          : CLBlastPrecisionComplexDouble;
    CLBlastStatusCode code =
        CLBlastOverrideParameters(lcl_opencl_device(context), kernel->name, precision,
                                  kernel->count, (const char **)kernel->parameters, values);
    if (code == CLBlastSuccess) return LCL_OK;
    return lcx_fail(LCL_DEVICE_ERROR, "CLBlast could not be tuned (error %d)", (int)code);
}

/* Its programs keep a closed context alive, and would be found again by one at the same address. */
static void clear_cache(void *is_tuned) {
    (void)is_tuned;
    CLBlastClearCache();
}

lcl_status lcx_prepare_clblast(lcl_context *context, lcl_dtype dtype) {
    static const char key;
    bool *is_tuned = lcx_attachment(context, &key, sizeof(bool[LCL_DTYPE_COUNT]), clear_cache);
    if (!is_tuned) return lcx_failure();
    if (is_tuned[dtype]) return LCL_OK;
    TRY(lcx_budget_count_build());
    TRY(tune(context, dtype, &chooser, (size_t[]){LARGE_SIDE}));
    for (int n = 0; n < COUNT_OF(hopper) && is_hopper(&context->device); n++)
        if (hopper[n].dtype == dtype) TRY(tune(context, dtype, hopper[n].kernel, hopper[n].values));
    is_tuned[dtype] = true;
    context->totals.builds++;
    return LCL_OK;
}
