/* The OpenCL driver. */
#include "base/error.h"
#include "driver/opencl_devices.h"
#include "driver/signals.h"

#include <stdio.h>
#include <stdlib.h>

/* Launches between waits. It keeps a loop that never reads from queueing without end. */
#define MAX_QUEUED 4096

struct Queue {
    cl_device_id device;
    cl_context context;
    cl_command_queue commands;
    int queued;
    bool has_compiled;
    char options[96];
};

struct Kernel {
    cl_program program;
    cl_kernel kernel;
    int known; /* how many of `arguments` the kernel holds; a scalar is set only if it changed */
    uint64_t arguments[MAX_ARGUMENTS];
};

static lcl_status check(cl_int code, const char *action) {
    if (code == CL_SUCCESS) return LCL_OK;
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY)
        return lcx_fail(LCL_OUT_OF_MEMORY, "out of memory: the device could not %s", action);
    return lcx_fail(LCL_DEVICE_ERROR, "the device could not %s (OpenCL error %d)", action, code);
}

static lcl_status finish(Queue *queue) {
    queue->queued = 0;
    return check(clFinish(queue->commands), "finish its work");
}

static void close_queue(Queue *queue) {
    if (queue->commands) {
        clFinish(queue->commands);
        clReleaseCommandQueue(queue->commands);
    }
    if (queue->context) clReleaseContext(queue->context);
    free(queue);
}

static Queue *open_queue(const Device *device, bool fast_math) {
    Queue *queue = lcx_allocate_zeroed(sizeof *queue);
    if (!queue) return NULL;
    const char *math = device->rounds_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    snprintf(queue->options, sizeof queue->options, "-cl-std=CL1.2 -w %s",
             fast_math ? "-cl-unsafe-math-optimizations" : math);
    cl_int code;
    queue->device = device->handle;
    queue->context = clCreateContext(NULL, 1, &queue->device, NULL, NULL, &code);
    if (queue->context)
        queue->commands = clCreateCommandQueue(queue->context, queue->device, 0, &code);
    if (check(code, "be opened") == LCL_OK) return queue;
    close_queue(queue);
    return NULL;
}

static Memory *allocate(Queue *queue, size_t bytes) {
    cl_int code;
    cl_mem memory = clCreateBuffer(queue->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return check(code, "allocate a buffer") == LCL_OK ? (Memory *)memory : NULL;
}

static void release(Memory *memory) { clReleaseMemObject((cl_mem)memory); }

static lcl_status write_memory(Queue *queue, Memory *memory, size_t offset, const void *data,
                               size_t bytes) {
    return check(clEnqueueWriteBuffer(queue->commands, (cl_mem)memory, CL_TRUE, offset, bytes, data,
                                      0, NULL, NULL),
                 "take data");
}

static lcl_status read_memory(Queue *queue, Memory *memory, size_t offset, void *data,
                              size_t bytes) {
    queue->queued = 0;
    return check(clEnqueueReadBuffer(queue->commands, (cl_mem)memory, CL_TRUE, offset, bytes, data,
                                     0, NULL, NULL),
                 "give data");
}

static lcl_status clear(Queue *queue, Memory *memory, size_t bytes) {
    static const cl_uint zero = 0;
    return check(clEnqueueFillBuffer(queue->commands, (cl_mem)memory, &zero, sizeof zero, 0, bytes,
                                     0, NULL, NULL),
                 "clear a buffer");
}

static void discard(Kernel *kernel) {
    if (kernel->kernel) clReleaseKernel(kernel->kernel);
    clReleaseProgram(kernel->program);
    free(kernel);
}

static void report_build_log(Queue *queue, cl_program program) {
    size_t bytes = 0;
    clGetProgramBuildInfo(program, queue->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = lcx_allocate_zeroed(bytes + 1);
    if (!log) return;
    clGetProgramBuildInfo(program, queue->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    lcx_fail(LCL_DEVICE_ERROR, "a kernel failed to build:\n%s", log);
    free(log);
}

/* Takes over `program`. */
static Kernel *compile(Queue *queue, cl_program program, unsigned registers) {
    Kernel *kernel = lcx_allocate_zeroed(sizeof *kernel);
    if (!kernel) {
        clReleaseProgram(program);
        return NULL;
    }
    kernel->program = program;
    char options[sizeof queue->options + 32];
    snprintf(options, sizeof options, registers ? "%s -cl-nv-maxrregcount=%u" : "%s",
             queue->options, registers);
    cl_int code = clBuildProgram(program, 1, &queue->device, options, NULL, NULL);
    if (code == CL_SUCCESS) code = clCreateKernelsInProgram(program, 1, &kernel->kernel, NULL);
    if (check(code, "build a kernel") == LCL_OK) return kernel;
    if (code == CL_BUILD_PROGRAM_FAILURE) report_build_log(queue, program);
    discard(kernel);
    return NULL;
}

static Kernel *build(Queue *queue, const char *source, unsigned registers) {
    cl_int code;
    cl_program program = clCreateProgramWithSource(queue->context, 1, &source, NULL, &code);
    if (check(code, "take a kernel's source") != LCL_OK) return NULL;
    if (queue->has_compiled) return compile(queue, program, registers);
    queue->has_compiled = true;
    lcx_signals_save();
    Kernel *kernel = compile(queue, program, registers);
    lcx_signals_restore();
    return kernel;
}

static Kernel *restore(Queue *queue, Binary binary, unsigned registers) {
    cl_int code;
    const unsigned char *data = binary.data;
    cl_program program = clCreateProgramWithBinary(queue->context, 1, &queue->device, &binary.bytes,
                                                   &data, NULL, &code);
    return check(code, "load a saved kernel") == LCL_OK ? compile(queue, program, registers) : NULL;
}

static Binary save(Kernel *kernel) {
    Binary binary = {0};
    clGetProgramInfo(kernel->program, CL_PROGRAM_BINARY_SIZES, sizeof binary.bytes, &binary.bytes,
                     NULL);
    if (binary.bytes > 0) binary.data = malloc(binary.bytes);
    if (binary.data && clGetProgramInfo(kernel->program, CL_PROGRAM_BINARIES, sizeof binary.data,
                                        &binary.data, NULL) != CL_SUCCESS) {
        free(binary.data);
        binary.data = NULL;
    }
    return binary;
}

/* Memory is always set again: a new buffer can have the address of a released one. */
static lcl_status set_arguments(Kernel *kernel, const Argument *arguments, int count) {
    int known = kernel->known;
    kernel->known = 0;
    for (int n = 0; n < count; n++) {
        const Argument *argument = &arguments[n];
        if (argument->bytes && n < known && kernel->arguments[n] == argument->as.bits) continue;
        size_t bytes = argument->bytes ? argument->bytes : sizeof(cl_mem);
        TRY(check(clSetKernelArg(kernel->kernel, (cl_uint)n, bytes, &argument->as),
                  "take a kernel's argument"));
        kernel->arguments[n] = argument->as.bits;
    }
    kernel->known = count;
    return LCL_OK;
}

static lcl_status launch(Queue *queue, Kernel *kernel, const Argument *arguments, int count,
                         size_t groups, size_t group_size) {
    if (++queue->queued > MAX_QUEUED) TRY(finish(queue));
    TRY(set_arguments(kernel, arguments, count));
    size_t items = groups * group_size;
    return check(clEnqueueNDRangeKernel(queue->commands, kernel->kernel, 1, NULL, &items,
                                        &group_size, 0, NULL, NULL),
                 "launch a kernel");
}

const Driver lcx_opencl_driver = {
    .platforms = lcx_opencl_platforms,
    .devices = lcx_opencl_devices,
    .open = open_queue,
    .close = close_queue,
    .finish = finish,
    .allocate = allocate,
    .release = release,
    .write = write_memory,
    .read = read_memory,
    .clear = clear,
    .build = build,
    .restore = restore,
    .save = save,
    .discard = discard,
    .launch = launch,
};
