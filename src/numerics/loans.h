/* Lending arrays to a library that is built on OpenCL. */
#ifndef LCX_LOANS_H
#define LCX_LOANS_H

#include "array/handle.h"
#include "luacl_opencl.h"

#define MAX_LOANS 4

typedef struct {
    int count;
    lcl_array *arrays[MAX_LOANS];
    cl_mem memory[MAX_LOANS];
} Loans;

/* Computes an array, which may be NULL after a failure, and adds its buffer. */
lcl_status lcx_lend(Loans *loans, lcl_array *array, bool writing);

/* Ends the loans, and returns `status` unless that is LCL_OK and this fails. */
lcl_status lcx_recall(Loans *loans, lcl_status status);

#endif
