/* Listing devices, and choosing one. */
#include "base/integer.h"
#include "base/text.h"
#include "runtime/context.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const Driver *const drivers[] = {&lcx_opencl_driver, &lcx_host_driver};

int lcl_platforms(lcl_platform_info *platforms, int capacity) {
    int count = 0;
    for (int n = 0; n < COUNT_OF(drivers); n++)
        count += drivers[n]->platforms(platforms + count, capacity - count);
    return count;
}

static int find_devices(Device *devices) {
    int count = 0;
    for (int n = 0; n < COUNT_OF(drivers); n++)
        count += drivers[n]->devices(devices + count, MAX_DEVICES - count);
    for (int n = 0; n < count; n++) devices[n].info.index = n + 1;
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
    if (!strcasecmp(wanted, "cpu")) return strcmp(info->type, "gpu") != 0;
    if (!strcasecmp(wanted, "gpu") || !strcasecmp(wanted, "host"))
        return !strcasecmp(wanted, info->type);
    char *end;
    long index = strtol(wanted, &end, 10);
    if (!*end && index <= MAX_DEVICES) return index == info->index; /* "4090" is part of a name */
    return contains(info->name, wanted) || contains(info->platform, wanted);
}

/* A card, an integrated GPU, a CPU that takes all of OpenCL C, any CPU; and then the larger. */
static int64_t rank(const Device *device) {
    int64_t kind = device->is_gpu ? 3 - device->shares_host_memory : device->has_opencl;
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
    const Device *best = NULL;
    for (int n = 0; n < count; n++)
        if (matches(&devices[n].info, wanted) && (!best || rank(&devices[n]) > rank(best)))
            best = &devices[n];
    if (!best) return no_match(wanted, devices, count);
    *device = *best;
    return LCL_OK;
}

lcl_status lcx_find_device(const void *handle, Device *device) {
    Device devices[MAX_DEVICES];
    for (int n = 0, count = find_devices(devices); n < count; n++)
        if (devices[n].handle == handle) {
            *device = devices[n];
            return LCL_OK;
        }
    return lcx_fail(LCL_INVALID, "the device is not one that lcl_devices lists");
}
