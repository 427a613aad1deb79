#include "driver/host_device.h"

#include "base/hash.h"
#include "base/large.h"
#include "base/workers.h"
#include "driver/host_compiler.h"
#include "luacl.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define PLATFORM "host"

typedef struct {
    char name[100];
    uint64_t identity; /* of its model and instruction sets */
} Processor;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The first paragraph describes the first core. The last two keys are Arm's. */
static Processor describe_processor(void) {
    Processor processor = {"CPU"};
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) return processor;
    for (char line[8192]; fgets(line, sizeof line, file) && *line != '\n';) {
        sscanf(line, "model name : %99[^\n]", processor.name);
        if (starts_with(line, "model") || starts_with(line, "flags") ||
            starts_with(line, "CPU part") || starts_with(line, "Features"))
            processor.identity ^= lcx_hash(line, strlen(line));
    }
    fclose(file);
    return processor;
}

int lcx_host_platforms(lcl_platform_info *platforms, int capacity) {
    if (capacity < 1) return 0;
    *platforms = (lcl_platform_info){PLATFORM, "luacl", LCL_VERSION};
    return 1;
}

int lcx_host_devices(Device *devices, int capacity) {
    if (capacity < 1) return 0;
    uint64_t memory = lcx_host_memory();
    *devices = (Device){.info = {.platform = PLATFORM,
                                 .type = "host",
                                 .memory = memory,
                                 .max_alloc = memory,
                                 .compute_units = lcx_processor_count(),
                                 .fp64 = true},
                        .driver = &lcx_host_driver,
                        .shares_host_memory = true,
                        .has_atomics64 = true,
                        .rounds_correctly = true,
                        .max_group = 1};
    Processor processor = describe_processor();
    snprintf(devices->info.name, sizeof devices->info.name, "host (%s)", processor.name);
    snprintf(devices->version, sizeof devices->version, "%" PRIx64 "; %" PRIx64, processor.identity,
             lcx_compiler_identity());
    return 1;
}
