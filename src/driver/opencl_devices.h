/* Finding OpenCL platforms and devices. */
#ifndef LCX_OPENCL_DEVICES_H
#define LCX_OPENCL_DEVICES_H

#include "driver/driver.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int lcx_opencl_platforms(lcl_platform_info *platforms, int capacity);
int lcx_opencl_devices(Device *devices, int capacity);

#endif
