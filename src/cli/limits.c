#include "cli/limits.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define GRACE_SECONDS 1

static void give_up(int number) {
    static const char message[] = "luacl: timeout: the time limit has passed\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

static void print_line(const char *text, size_t length, void *file) {
    fwrite(text, 1, length, file);
    fflush(file);
}

static bool succeeded(lcl_status status) {
    if (status != LCL_OK) fprintf(stderr, "luacl: %s\n", lcl_error());
    return status == LCL_OK;
}

/* The alarm ends what the script's limit can't, such as a wait for input or for the compiler. */
int run_limited(Limits limits, lua_CFunction function, void *data) {
    lcl_script_options options = {.seconds = limits.seconds ? limits.seconds : LCL_SCRIPT_SECONDS,
                                  .print = print_line,
                                  .data = stdout,
                                  .trusted = !limits.sandboxed};
    signal(SIGALRM, give_up);
    alarm((unsigned)fmin(ceil(options.seconds) + GRACE_SECONDS, 1e9));
    lcl_script *script = lcl_script_create(NULL, &options);
    bool ran = succeeded(lcl_script_enter(script, function, data));
    return succeeded(lcl_script_close(script)) && ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
