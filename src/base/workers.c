#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/workers.h"

#include "base/integer.h"
#include "luacl/context.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#define MAX_WORKERS 255
#define COPY_PIECE ((size_t)512 << 10)
/* A thread watches for news before it sleeps: for about what waking it would cost or, after more
 * work, a few times as long as that took, since a streamed copy pauses between its pieces. */
#define SHORTEST_WATCH 50e-6
#define LONGEST_WATCH 1e-3

typedef struct Loop {
    Iteration *iteration;
    void *data;
    size_t count;
    atomic_size_t started;
    atomic_uint helpers; /* workers that are in it */
    struct Loop *next;
} Loop;

/* `users_lock` comes first, and is held while threads end. */
static struct {
    pthread_mutex_t users_lock, lock;
    pthread_cond_t posted, left;
    int users, thread_count;
    bool ending;
    atomic_uint posts;
    Loop *loops;
    pthread_t threads[MAX_WORKERS];
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
          PTHREAD_COND_INITIALIZER};

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static int processor_count;

/* A forked child has none of the threads, and one of them may have held a lock. */
static void forget_threads(void) {
    pthread_mutex_init(&pool.users_lock, NULL);
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.posted, NULL);
    pthread_cond_init(&pool.left, NULL);
    pool.thread_count = 0;
    pool.ending = false;
    pool.loops = NULL;
}

static void prepare(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    processor_count = (int)smaller(count, MAX_WORKERS + 1);
    pthread_atfork(NULL, NULL, forget_threads);
}

int lcx_processor_count(void) {
    pthread_once(&prepared, prepare);
    return processor_count;
}

/* All the threads want it at once, and briefly. If they slept, each would have to wake the next. */
static void take_lock(void) {
    for (int tries = 0; tries < 1000; tries++)
        if (pthread_mutex_trylock(&pool.lock) == 0) return;
    pthread_mutex_lock(&pool.lock);
}

/* Gives a counter a short while to change, with the lock let go. */
static void watch(const atomic_uint *counter, double worked) {
    unsigned before = *counter;
    pthread_mutex_unlock(&pool.lock);
    double end = lcl_clock() + fmin(SHORTEST_WATCH + 4 * worked, LONGEST_WATCH);
    while (*counter == before && lcl_clock() < end) {
    }
    take_lock();
}

/* Returns the seconds that it took. */
static double take_part(Loop *loop) {
    double start = lcl_clock();
    for (size_t number; (number = loop->started++) < loop->count;)
        loop->iteration(loop->data, number);
    return lcl_clock() - start;
}

static Loop *open_loop(void) {
    Loop *loop = pool.loops;
    while (loop && loop->started >= loop->count) loop = loop->next;
    return loop;
}

/* NULL when the thread should end. */
static Loop *await_loop(double worked) {
    if (!open_loop()) watch(&pool.posts, worked);
    Loop *loop;
    while (!(loop = open_loop()) && !pool.ending) pthread_cond_wait(&pool.posted, &pool.lock);
    return loop;
}

static void *work(void *unused) {
    take_lock();
    double worked = 0;
    for (Loop *loop; (loop = await_loop(worked));) {
        loop->helpers++;
        pthread_mutex_unlock(&pool.lock);
        worked = take_part(loop);
        take_lock();
        if (--loop->helpers == 0) pthread_cond_broadcast(&pool.left);
    }
    pthread_mutex_unlock(&pool.lock);
    return unused;
}

/* Threads inherit the signal mask. If the system refuses one, the others do its share. */
static void start_threads(int wanted) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool.thread_count < wanted &&
           pthread_create(&pool.threads[pool.thread_count], NULL, work, NULL) == 0)
        pool.thread_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void end_threads(void) {
    take_lock();
    pool.ending = true;
    pthread_cond_broadcast(&pool.posted);
    pthread_mutex_unlock(&pool.lock);
    while (pool.thread_count > 0) pthread_join(pool.threads[--pool.thread_count], NULL);
    pool.ending = false;
}

void lcx_workers_retain(void) {
    pthread_once(&prepared, prepare);
    pthread_mutex_lock(&pool.users_lock);
    pool.users++;
    pthread_mutex_unlock(&pool.users_lock);
}

void lcx_workers_release(void) {
    pthread_mutex_lock(&pool.users_lock);
    if (--pool.users == 0) end_threads();
    pthread_mutex_unlock(&pool.users_lock);
}

static void post(Loop *loop, int helpers) {
    take_lock();
    if (pool.thread_count < helpers) start_threads(helpers);
    loop->next = pool.loops;
    pool.loops = loop;
    pthread_mutex_unlock(&pool.lock);
    pool.posts++;
    for (int n = 0; n < helpers; n++) pthread_cond_signal(&pool.posted);
}

static void withdraw(Loop *loop, double worked) {
    take_lock();
    Loop **link = &pool.loops;
    while (*link != loop) link = &(*link)->next;
    *link = loop->next;
    if (loop->helpers > 0) watch(&loop->helpers, worked);
    while (loop->helpers > 0) pthread_cond_wait(&pool.left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void lcx_parallel_for(size_t count, Iteration *iteration, void *data) {
    Loop loop = {iteration, data, count};
    int helpers = (int)smaller((int64_t)count, processor_count) - 1;
    if (helpers <= 0) {
        for (size_t number = 0; number < count; number++) iteration(data, number);
        return;
    }
    post(&loop, helpers);
    withdraw(&loop, take_part(&loop));
}

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
} Copy;

static void copy_piece(void *data, size_t number) {
    const Copy *copy = data;
    size_t offset = number * COPY_PIECE, rest = copy->bytes - offset;
    memcpy(copy->to + offset, copy->from + offset, rest < COPY_PIECE ? rest : COPY_PIECE);
}

void lcx_parallel_copy(void *to, const void *from, size_t bytes) {
    lcx_parallel_for((bytes + COPY_PIECE - 1) / COPY_PIECE, copy_piece, &(Copy){to, from, bytes});
}
