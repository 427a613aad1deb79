#include "graph/routine.h"

#include "base/budget.h"
#include "base/hash.h"
#include "base/integer.h"
#include "base/text.h"
#include "base/words.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#define BUCKETS 256

static struct {
    pthread_mutex_t lock;
    Routine *buckets[BUCKETS];
    uint32_t made;
} living = {PTHREAD_MUTEX_INITIALIZER};

static void add_string(Text *key, const char *string) {
    lcx_text_add(key, "%s%c", string ? string : "", '\0');
}

/* A definition's numbers, and then its strings in the order that `take_strings` wants them. */
static void write_key(Text *key, const lcl_definition *definition) {
    lcx_text_add(key, "%d %d %d %d:", definition->is_loop, definition->is_plain, definition->cost,
                 definition->failure_count);
    for (int n = 0; n < definition->result_count; n++)
        lcx_text_add(key, " %d", (int)definition->results[n]);
    for (const lcl_parameter *parameter = definition->parameters;
         parameter < definition->parameters + definition->parameter_count; parameter++)
        lcx_text_add(key, ";%d %d %d", (int)parameter->dtype, (int)parameter->passing,
                     parameter->axes);
    add_string(key, "");
    add_string(key, definition->name);
    add_string(key, definition->preamble);
    add_string(key, definition->body);
    for (int n = 0; n < definition->parameter_count; n++)
        add_string(key, definition->parameters[n].name);
    for (int n = 0; n < definition->failure_count; n++) add_string(key, definition->failures[n]);
}

static const char *next_string(const char **at) { return *at += strlen(*at) + 1; }

static void take_strings(Routine *routine, lcl_parameter *parameters, const char **failures) {
    lcl_definition *own = &routine->definition;
    const char *at = routine->key;
    own->name = next_string(&at);
    own->preamble = next_string(&at);
    own->body = next_string(&at);
    for (int n = 0; n < own->parameter_count; n++) parameters[n].name = next_string(&at);
    for (int n = 0; n < own->failure_count; n++) failures[n] = next_string(&at);
}

static bool has_loops(const char *text) {
    return has_word(text, "for") || has_word(text, "while") || has_word(text, "WATCH");
}

/* One block holds the routine, its key, and its lists. */
static Routine *create(const lcl_definition *given, const Text *key) {
    size_t head = (size_t)round_up((int64_t)(sizeof(Routine) + key->length), sizeof(void *));
    Routine *routine = lcx_allocate_charged(head + given->parameter_count * sizeof(lcl_parameter) +
                                                given->failure_count * sizeof(char *) +
                                                given->result_count * sizeof(lcl_dtype),
                                            0);
    if (!routine) return NULL;
    *routine = (Routine){*given, ++living.made, .bytes = key->length};
    memcpy(routine->key, key->data, key->length);
    lcl_definition *own = &routine->definition;
    lcl_parameter *parameters = (lcl_parameter *)((char *)routine + head);
    const char **failures = (const char **)(parameters + own->parameter_count);
    lcl_dtype *results = (lcl_dtype *)(failures + own->failure_count);
    for (int n = 0; n < own->parameter_count; n++) parameters[n] = given->parameters[n];
    for (int n = 0; n < own->result_count; n++) results[n] = given->results[n];
    own->parameters = parameters;
    own->failures = failures;
    own->results = results;
    take_strings(routine, parameters, failures);
    routine->has_loops = has_loops(own->body) || has_loops(own->preamble);
    routine->is_watched = has_word(own->body, "WATCH") || has_word(own->preamble, "WATCH");
    if (own->cost <= 0)
        own->cost = (int)smaller((int64_t)strlen(own->body), HEAVY_COST / 2) +
                    (routine->has_loops ? 4 * HEAVY_COST : 0);
    return routine;
}

static Routine **bucket_of(const char *key, size_t bytes) {
    return &living.buckets[lcx_hash(key, bytes) % BUCKETS];
}

Routine *lcx_routine_intern(const lcl_definition *definition) {
    Text key = {0};
    write_key(&key, definition);
    if (!lcx_text_finish(&key)) return NULL;
    pthread_mutex_lock(&living.lock);
    Routine **link = bucket_of(key.data, key.length);
    while (*link &&
           ((*link)->bytes != key.length || memcmp((*link)->key, key.data, key.length) != 0))
        link = &(*link)->next;
    Routine *routine = *link ? *link : (*link = create(definition, &key));
    if (routine) routine->references++;
    pthread_mutex_unlock(&living.lock);
    free(key.data);
    return routine;
}

Routine *lcx_routine_retain(const Routine *routine) {
    if (!routine) return NULL;
    Routine *shared = (Routine *)routine;
    pthread_mutex_lock(&living.lock);
    shared->references++;
    pthread_mutex_unlock(&living.lock);
    return shared;
}

void lcx_routine_release(Routine *routine) {
    if (!routine) return;
    pthread_mutex_lock(&living.lock);
    if (--routine->references == 0) {
        Routine **link = bucket_of(routine->key, routine->bytes);
        while (*link != routine) link = &(*link)->next;
        *link = routine->next;
        lcx_free_charged(routine);
    }
    pthread_mutex_unlock(&living.lock);
}

bool lcx_routine_can_fail(const Routine *routine) {
    return routine->definition.failure_count > 0 ||
           (routine->is_watched && isfinite(lcx_budget_seconds_left()));
}

static const Routine *find_serial(uint32_t serial) {
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (const Routine *routine = living.buckets[bucket]; routine; routine = routine->next)
            if (routine->serial == serial) return routine;
    return NULL;
}

static lcl_status report_own(const Routine *routine, uint32_t failure, int64_t number) {
    if (!routine || failure >= (uint32_t)routine->definition.failure_count)
        return lcx_fail(LCL_INVALID, "a compiled function failed");
    Text message = {0};
    const char *format = routine->definition.failures[failure];
    for (const char *at = format; *at; at++) {
        if (at[0] == '%' && at[1] == 'd') lcx_text_add(&message, "%" PRId64, number);
        else lcx_text_add(&message, "%c", *at);
        at += at[0] == '%' && (at[1] == 'd' || at[1] == '%');
    }
    if (!lcx_text_finish(&message)) return lcx_failure();
    lcl_status status = lcx_fail(strstr(format, "out of range") ? LCL_OUT_OF_RANGE : LCL_INVALID,
                                 "%s: %s", routine->definition.name, message.data);
    free(message.data);
    return status;
}

lcl_status lcx_routine_failure(int64_t word, int64_t number) {
    switch ((uint32_t)word) {
    case FAILURE_INDEX:
        return lcx_fail(LCL_OUT_OF_RANGE, "index %" PRId64 " in an index array is out of range",
                        number);
    case FAILURE_TIME:
        return lcx_fail(LCL_INTERRUPTED, "timeout: the time limit passed in a compiled loop");
    case FAILURE_ENDLESS:
        return lcx_fail(LCL_INTERRUPTED,
                        "an operator's loops are too long to keep to a time limit");
    default: break;
    }
    pthread_mutex_lock(&living.lock);
    lcl_status status = report_own(find_serial((uint32_t)((uint64_t)word >> 32)),
                                   (uint32_t)word - FAILURE_OWN, number);
    pthread_mutex_unlock(&living.lock);
    return status;
}
