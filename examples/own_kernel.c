/* luacl beside a kernel of one's own, on one's own queue and buffer. */
#include <luacl_opencl.h>

#include <stdio.h>

enum { COUNT = 1 << 16 };

static const char *source = "kernel void collatz(global uint *a) {\n"
                            "    uint steps = 0;\n"
                            "    for (ulong n = a[get_global_id(0)]; n > 1; steps++)\n"
                            "        n = n % 2 ? 3 * n + 1 : n / 2;\n"
                            "    a[get_global_id(0)] = steps;\n"
                            "}\n";

static lcl_value integer(int64_t n) { return (lcl_value){LCL_KIND_SIGNED, {.integer = n}}; }

/* The kernel goes between acquire and release, so that luacl knows what it writes, and when. */
static lcl_status count_steps(lcl_array *numbers, cl_kernel kernel, cl_command_queue queue) {
    cl_mem memory;
    int64_t offset;
    if (lcl_opencl_acquire(numbers, true, &memory, &offset) != LCL_OK) return lcl_error_status();
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL);
    return lcl_opencl_release(numbers);
}

static bool find_longest(cl_command_queue queue, cl_mem memory, cl_kernel kernel) {
    lcl_context *context = lcl_opencl_adopt_queue(queue, NULL);
    lcl_scope scope = lcl_scope_begin();
    lcl_array *numbers = lcl_opencl_adopt(context, memory, LCL_UINT32, 1, (int64_t[]){COUNT});
    lcl_array *counting = lcl_arange(context, integer(0), integer(COUNT), integer(1), LCL_UINT32);
    lcl_value start, steps;
    bool found = lcl_assign(numbers, counting) == LCL_OK &&
                 count_steps(numbers, kernel, queue) == LCL_OK &&
                 lcl_item(lcl_argmax(numbers, NULL), &start) == LCL_OK &&
                 lcl_item(lcl_max(numbers, NULL), &steps) == LCL_OK;
    if (found) printf("%d takes %d steps\n", (int)start.as.integer, (int)steps.as.natural);
    else fprintf(stderr, "%s\n", lcl_error());
    lcl_scope_end(scope);
    lcl_context_release(context);
    return found;
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return fputs("there is no OpenCL device\n", stderr), 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, COUNT * sizeof(cl_uint), NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "collatz", NULL);
    bool found = kernel && find_longest(queue, memory, kernel);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return !found;
}
