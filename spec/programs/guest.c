/* Checks that the library leaves its host's process as it found it. */
#include "checks.h"

#include <locale.h>
#include <luacl_lua.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>

enum { THREADS = 4, ROUNDS = 20, CYCLES = 1000, SIGNALS = 32 };

static const char triple[] = "function triple(a) return a * 3 end";

/* Leaves a script, and an array that it made from `input`, for the caller to close. */
static lcl_array *use_script(lcl_context *context, lcl_array *input, lcl_script **script) {
    lcl_array *result;
    *script = lcl_script_create(context, NULL);
    lcl_script_load(*script, "user.lua", triple);
    EXPECT(lcl_script_call(*script, "triple", &input, 1, &result, 1) == LCL_OK);
    EXPECT(element(result, 5) == 15);
    return result;
}

/* The digits of `order`, in base 4, say what to close when. */
static void open_and_close(int order) {
    lcl_context *context = lcl_context_create(NULL);
    lcl_script *script;
    lcl_array *input = counting(context, LENGTH), *result = use_script(context, input, &script);
    for (int step = 0; step < 4; step++, order /= 4) {
        if (order % 4 == 0) lcl_context_release(context);
        if (order % 4 == 1) lcl_script_close(script), script = NULL;
        if (order % 4 == 2) lcl_release(input);
        if (order % 4 == 3) lcl_release(result), result = NULL;
        EXPECT(!result || element(result, 6) == 18);
        EXPECT(!script || lcl_script_load(script, "", "assert(cl.array{7}[1] == 7)") == LCL_OK);
    }
}

static void check_closing(lcl_context *context) {
    (void)context;
    for (int order = 0; order < 256; order++)
        if ((1 << order % 4 | 1 << order / 4 % 4 | 1 << order / 16 % 4 | 1 << order / 64) == 15)
            open_and_close(order);
}

static size_t heap_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

/* The first cycles fill the caches of the driver and the C library. */
static void check_cycles(lcl_context *context) {
    (void)context;
    size_t settled = 0;
    for (int cycle = -50; cycle < CYCLES; cycle++) {
        if (cycle == 0) settled = heap_bytes();
        open_and_close(0x1B);
    }
    EXPECT(settled > 0 && heap_bytes() < settled + (size_t)8 * CYCLES);
}

static void *run_scripts(void *shared) {
    for (int round = 0; round < ROUNDS; round++) {
        lcl_context *own = round % 4 ? NULL : lcl_context_create(NULL);
        lcl_scope scope = lcl_scope_begin();
        lcl_script *script;
        use_script(own ? own : lcl_context_of(shared), own ? lcl_to(shared, own) : shared, &script);
        EXPECT(lcl_script_load(script, "", "assert(cl.arange(2e5):max() == 199999)") == LCL_OK);
        EXPECT(lcl_script_load(script, "", "cl.zeros(1 << 28):eval()") == LCL_OUT_OF_MEMORY);
        EXPECT(lcl_script_close(script) == LCL_OK);
        lcl_scope_end(scope);
        lcl_context_release(own);
    }
    return NULL;
}

static void *run_forever(void *script) {
    EXPECT(lcl_script_load(script, "", "print() while true do end") == LCL_INTERRUPTED);
    return NULL;
}

static void meet(const char *text, size_t length, void *barrier) {
    (void)text, (void)length;
    pthread_barrier_wait(barrier);
}

/* One more thread's script runs away meanwhile, and is then stopped. */
static void check_threads(lcl_context *context) {
    pthread_barrier_t started;
    pthread_barrier_init(&started, NULL, 2);
    lcl_script *endless = lcl_script_create(
        context, &(lcl_script_options){.seconds = INFINITY, .print = meet, .data = &started});
    lcl_array *shared = counting(context, LENGTH);
    pthread_t threads[THREADS], runaway;
    for (int n = 0; n < THREADS; n++)
        EXPECT(!pthread_create(&threads[n], NULL, run_scripts, shared));
    EXPECT(!pthread_create(&runaway, NULL, run_forever, endless));
    pthread_barrier_wait(&started);
    lcl_script_stop(endless);
    pthread_join(runaway, NULL);
    for (int n = 0; n < THREADS; n++) pthread_join(threads[n], NULL);
    EXPECT(lcl_script_close(endless) == LCL_OK);
    lcl_release(shared);
    pthread_barrier_destroy(&started);
}

static void ignore(int number) { (void)number; }

/* Runs the Lua on standard input, with the environment's locale and a handler for each signal. */
static int run_as_guest(void) {
    struct sigaction action = {.sa_handler = ignore}, before[SIGNALS] = {0};
    for (int number = 1; number < SIGNALS; number++) {
        bool is_fault = number == SIGSEGV || number == SIGABRT;
        sigaction(number, is_fault ? NULL : &action, NULL);
        sigaction(number, NULL, &before[number]);
    }
    char locale[1024];
    EXPECT(setlocale(LC_ALL, "") && *localeconv()->decimal_point == ',');
    snprintf(locale, sizeof locale, "%s", setlocale(LC_ALL, NULL));

    lcl_script *script = lcl_script_create(NULL, &(lcl_script_options){.trusted = true});
    EXPECT(lcl_script_load_file(script, "/dev/stdin") == LCL_OK);
    EXPECT(lcl_script_close(script) == LCL_OK);

    EXPECT(strcmp(locale, setlocale(LC_ALL, NULL)) == 0 && uselocale(0) == LC_GLOBAL_LOCALE);
    for (int number = 1; number < SIGNALS; number++)
        EXPECT(!sigaction(number, NULL, &action) && action.sa_handler == before[number].sa_handler);
    return puts("ok") < 0;
}

int main(int count, char **words) {
    static const Check checks[] = {
        {"closing", check_closing}, {"cycles", check_cycles}, {"threads", check_threads}, {0}};
    return count == 1 ? run_as_guest() : run_check(checks, count, words);
}
