#include "driver/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stddef.h>

#define STANDARD_SIGNALS 32

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction saved[STANDARD_SIGNALS];
static stack_t saved_stack;

void lcx_signals_save(void) {
    pthread_mutex_lock(&lock);
    for (int number = 1; number < STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &saved[number]);
    sigaltstack(NULL, &saved_stack);
}

/* Setting a signal to be ignored drops one that is pending, so an unchanged one is left alone. */
void lcx_signals_restore(void) {
    for (int number = 1; number < STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved[number].sa_handler)
            sigaction(number, &saved[number], NULL);
    }
    sigaltstack(&saved_stack, NULL);
    pthread_mutex_unlock(&lock);
}
