/* The process's threads for parallel loops. They block every signal, start with the first loop that
 * can use them, and end when their last user lets go. */
#ifndef LCX_WORKERS_H
#define LCX_WORKERS_H

#include <stddef.h>

/* The processors that this process may run on. */
int lcx_processor_count(void);

/* Whatever runs loops, such as a queue, holds the workers from its opening to its closing. */
void lcx_workers_retain(void);
void lcx_workers_release(void);

typedef void Iteration(void *data, size_t number);

/* Calls `iteration` for each number below `count`, starting them in order, and returns when all
 * have ended. The caller takes part, so this can't fail; several threads may call it at once. */
void lcx_parallel_for(size_t count, Iteration *iteration, void *data);

/* memcpy, on several threads if there is enough to copy. */
void lcx_parallel_copy(void *to, const void *from, size_t bytes);

#endif
