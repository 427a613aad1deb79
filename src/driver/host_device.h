/* The host driver's one platform and one device. */
#ifndef LCX_HOST_DEVICE_H
#define LCX_HOST_DEVICE_H

#include "driver/driver.h"

int lcx_host_platforms(lcl_platform_info *platforms, int capacity);
int lcx_host_devices(Device *devices, int capacity);

#endif
