/* Options that files and plots share. Each leaves the option's value on the stack, to keep it
 * alive. */
#ifndef LCX_OPTIONS_H
#define LCX_OPTIONS_H

#include "lua/binding.h"

/* NULL if it was not given. */
const char *lcx_string_option(const Call *call, int index, const char *key);

/* Says whether it was given. */
bool lcx_range_option(const Call *call, int index, const char *key, double range[2]);

#endif
