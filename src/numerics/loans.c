#include "numerics/loans.h"

lcl_status lcx_lend(Loans *loans, lcl_array *array, bool writing) {
    TRY(lcl_opencl_acquire(array, writing, &loans->memory[loans->count], &(int64_t){0}));
    loans->arrays[loans->count++] = array;
    return LCL_OK;
}

lcl_status lcx_recall(Loans *loans, lcl_status status) {
    while (loans->count > 0) {
        lcl_status released = lcl_opencl_release(loans->arrays[--loans->count]);
        if (status == LCL_OK) status = released;
    }
    return status;
}
