/* Users' whole programs, which only OpenCL can run. */
#ifndef LCX_OPENCL_PROGRAM_H
#define LCX_OPENCL_PROGRAM_H

#include "driver/opencl.h"
#include "luacl/custom.h"

#define MAX_NAME 128

typedef struct {
    char name[MAX_NAME], type[MAX_NAME]; /* the latter as it was written, with any '*' */
    cl_kernel_arg_address_qualifier space;
    bool is_const;
} ProgramParameter;

typedef struct {
    cl_kernel kernel;
    char name[MAX_NAME];
    size_t most_items;        /* in a group */
    size_t required_group[3]; /* all 0, unless the source gives one */
    int parameter_count;
    ProgramParameter *parameters;
} ProgramKernel;

/* Starts as all zeros. */
typedef struct {
    cl_program program;
    int kernel_count;
    ProgramKernel *kernels;
} Program;

/* Even after a failure, the caller clears the program. */
lcl_status lcx_program_build(Queue *queue, const char *source, Program *program);

void lcx_program_clear(Program *program);

/* `value` is NULL for local memory. */
lcl_status lcx_program_pass(const ProgramKernel *kernel, int number, const void *value,
                            size_t bytes);

/* Fails if the kernel, with what it has been passed, needs more than `local_bytes`. */
lcl_status lcx_program_launch(Queue *queue, const ProgramKernel *kernel, const lcl_range *range,
                              int local_bytes);

#endif
