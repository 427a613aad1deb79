/* Calling users' routines, which take one element at a time, and stopping them. */

#define FAILURE_TIME 2 /* as in routine.h */
#define FAILURE_ENDLESS 3
#define FAILURE_OWN 4
#define MAX_STAGES 16

#ifndef __OPENCL_VERSION__
#define atomic_cmpxchg(at, expected, x) __sync_val_compare_and_swap(at, expected, x)
#define atomic_add(at, x) __atomic_fetch_add(at, x, __ATOMIC_RELAXED)
#define atom_cmpxchg atomic_cmpxchg
#define atom_add atomic_add
#endif

/* A vector is indexed through a pointer, or the compiler would not vectorise the loop. */
#ifdef LANE_NUMBERS
#define CALL_ALL for (int lane = 0; lane < LANES; lane++)
#define CALL_REAL for (int lane = 0; lane < count; lane++)
#define LANE_OF(T, x) ((T *)&(x))[lane]
#else
#define CALL_ALL
#define CALL_REAL if (lane < count)
#define LANE_OF(T, x) (x)
#endif

/* One call of a routine. The kernel's `fault` is what failed, a number for the message, and when
 * the kernel was first watched. */
typedef struct {
    volatile GLOBAL i64 *fault; /* or 0, in a merge */
    u32 ticks;                  /* that the kernel may take, or 0 for no limit */
    u32 failure;
    i64 number, turns;
    int stage; /* from 1, or 0 if the routine is not run in stages; see staging.h */
#ifdef LANE_NUMBERS
    f32 first_f32, second_f32, known_f32[MAX_STAGES];
#if USES_DOUBLES
    f64 first_f64, second_f64, known_f64[MAX_STAGES];
#endif
#endif
} Progress;

/* Only the first failure is kept. */
INLINE void record_failure(GLOBAL i64 *fault, u32 serial, u32 failure, i64 number) {
    volatile GLOBAL u32 *halves = (volatile GLOBAL u32 *)fault;
    if (halves[0] != 0 || atomic_cmpxchg(halves, 0u, failure) != 0) return;
    halves[1] = serial;
    fault[1] = number;
}

/* Records the failure that a fold's status holds, if any. */
#define report_status(T, status, fault, serial) \
    CALL_REAL                                   \
    if (LANE_OF(T, status) > 1) record_failure(fault, serial, LANE_OF(T, status), 0)

/* The low bits of a clock whose tick is 2^20 of the device's own. Without one, a turn is taken to
 * last 64 ns. */
#if PTX || (defined __x86_64__ && !SIMULATED)
INLINE u32 ticks_passed(Progress *progress) {
#if PTX
    u64 time;
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
#else
    u64 time = __builtin_ia32_rdtsc();
#endif
    volatile GLOBAL u32 *start = (volatile GLOBAL u32 *)(progress->fault + 2);
    u32 now = (u32)(time >> 20) | 1;
    if (*start == 0) atomic_cmpxchg(start, 0u, now);
    i32 passed = (i32)(now - *start);
    return passed < 0 ? 0 : passed;
}
#else
INLINE u32 ticks_passed(Progress *progress) { return (u32)(progress->turns >> 14); }
#endif

/* A loop gives up when time is out, or when another element has failed. */
INLINE bool must_stop(Progress *progress) {
    if (!progress->fault)
        progress->failure = progress->ticks && progress->turns > 4096 ? FAILURE_ENDLESS : 0;
    else if (*progress->fault || (progress->ticks && ticks_passed(progress) > progress->ticks))
        progress->failure = FAILURE_TIME;
    return progress->failure;
}

/* For a routine's body. */
#define FAIL(n, x)                                                       \
    do {                                                                 \
        progress_->failure = FAILURE_OWN + (n), progress_->number = (x); \
        goto stop_;                                                      \
    } while (0)
#define TURNS (progress_->turns)
#define WATCH(always) \
    if (((always) || progress_->ticks) && (++TURNS & 1023) == 32 && must_stop(progress_)) goto stop_

/* Call `n` of a library function. Its own stage stops here, and later ones know its result. C text
 * may turn out to call it with another type than T. */
#define STAGED(n, T, is_expected, a, b, call)                                          \
    __builtin_choose_expr(is_expected, progress_->stage == 0 ? (T)(call) : ({          \
                              if (progress_->stage == n + 1) {                         \
                                  progress_->first_##T = a, progress_->second_##T = b; \
                                  goto stop_;                                          \
                              }                                                        \
                              progress_->known_##T[n];                                 \
                          }),                                                          \
                          call)
#define HAS_TYPE(T, x) __builtin_types_compatible_p(T, __typeof__(x))
#define STAGED_1(n, T, callee, a)                                              \
    ({                                                                         \
        __auto_type first_##n = (a);                                           \
        STAGED(n, T, HAS_TYPE(T, first_##n), first_##n, 1, callee(first_##n)); \
    })
#define STAGED_2(n, T, callee, a, b)                                                           \
    ({                                                                                         \
        __auto_type first_##n = (a);                                                           \
        __auto_type second_##n = (b);                                                          \
        STAGED(n, T, HAS_TYPE(T, first_##n) && HAS_TYPE(T, second_##n), first_##n, second_##n, \
               callee(first_##n, second_##n));                                                 \
    })
