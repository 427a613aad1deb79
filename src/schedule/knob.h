#include <stdlib.h>
static inline long knob(const char *name, long value) { const char *t = getenv(name); return t ? atol(t) : value; }
