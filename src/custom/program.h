/* What the parts of lcl_program share. */
#ifndef LCX_PROGRAM_H
#define LCX_PROGRAM_H

#include "array/handle.h"
#include "driver/opencl_program.h"

struct lcl_program {
    lcl_context *context;
    char *source; /* as it was built */
    Program built;
};

/* A type as a kernel declares it, such as "float4*". */
typedef struct {
    lcl_dtype dtype; /* of a scalar, or of a vector's parts; LCL_ANY_DTYPE for any other type */
    int width;
    bool is_pointer;
} ProgramType;

/* It follows the source's simple typedefs. */
ProgramType lcx_program_type(const lcl_program *program, const char *type);

#endif
