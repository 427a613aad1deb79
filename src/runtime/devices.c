/* Listing devices, and choosing one. */
#include "base/integer.h"
#include "base/text.h"
#include "runtime/context.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

int lcl_platforms(lcl_platform_info *platforms, int capacity) {
    return lcx_opencl_driver.platforms(platforms, capacity);
}

static int find_devices(Device *devices) {
    int count = lcx_opencl_driver.devices(devices, MAX_DEVICES);
    for (int n = 0; n < count; n++) devices[n].info.index = n + 1;
    if (count == 0)
        lcx_fail(LCL_DEVICE_ERROR, "no OpenCL device was found. Install your GPU's OpenCL driver "
                                   "(on Debian: nvidia-opencl-icd, "
                                   "mesa-opencl-icd or intel-opencl-icd), or pocl-opencl-icd to "
                                   "run on the CPU. In a container with "
                                   "NVIDIA's driver, write the line libnvidia-opencl.so.1 to "
                                   "/etc/OpenCL/vendors/nvidia.icd");
    return count;
}

int lcl_devices(lcl_device_info *infos, int capacity) {
    Device devices[MAX_DEVICES];
    int count = (int)smaller(find_devices(devices), capacity);
    for (int n = 0; n < count; n++) infos[n] = devices[n].info;
    return count;
}

static bool contains(const char *text, const char *part) {
    for (; *text; text++)
        if (strncasecmp(text, part, strlen(part)) == 0) return true;
    return false;
}

static bool matches(const lcl_device_info *info, const char *wanted) {
    if (!wanted) return true;
    if (!strcasecmp(wanted, "gpu") || !strcasecmp(wanted, "cpu") || !strcasecmp(wanted, "host"))
        return !strcasecmp(wanted, info->type);
    char *end;
    long index = strtol(wanted, &end, 10);
    if (!*end && index <= MAX_DEVICES) return index == info->index; /* "4090" is part of a name */
    return contains(info->name, wanted) || contains(info->platform, wanted);
}

/* A card before an integrated GPU before a CPU, and then the larger. */
static int64_t rank(const Device *device) {
    int64_t kind = device->is_gpu ? 2 - device->shares_host_memory : 0;
    return kind << 32 | device->info.compute_units;
}

static lcl_status no_match(const char *wanted, const Device *devices, int count) {
    Text text = {0};
    for (int n = 0; n < count; n++)
        lcx_text_add(&text, "\n  %d: %s (%s)", n + 1, devices[n].info.name, devices[n].info.type);
    char *list = lcx_text_finish(&text);
    lcx_fail(LCL_INVALID, "no device matches '%s'. The devices are:%s", wanted, list ? list : "");
    free(list);
    return LCL_INVALID;
}

lcl_status lcx_choose_device(const char *wanted, Device *device) {
    Device devices[MAX_DEVICES];
    int count = find_devices(devices);
    if (count == 0) return lcx_failure();
    const Device *best = NULL;
    for (int n = 0; n < count; n++)
        if (matches(&devices[n].info, wanted) && (!best || rank(&devices[n]) > rank(best)))
            best = &devices[n];
    if (!best) return no_match(wanted, devices, count);
    *device = *best;
    return LCL_OK;
}
