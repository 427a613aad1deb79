/* Turning a step into kernel text. */
#ifndef LCX_SOURCE_H
#define LCX_SOURCE_H

#include "base/text.h"
#include "codegen/step.h"
#include "codegen/tuning.h"

/* The whole source of a step's kernel, which the caller frees. NULL if memory ran out. */
char *lcx_source(const Step *step, const Tuning *tuning);

/* Appends a function for each of the step's sections. */
void lcx_write_sections(Text *text, const Step *step, bool gpu_shape);

/* Appends the start of a call, up to its operands: "float_sin(f32". */
void lcx_write_operation(Text *text, lcl_operation operation, lcl_dtype dtype);

/* Appends the name that a value has in a section. */
void lcx_write_value(Text *text, Value value);

/* A type's name in kernels, such as "f32". */
typedef struct {
    char text[8];
} TypeName;

TypeName lcx_type_name(int type);

#define TYPE_NAME(type) lcx_type_name(type).text

#endif
