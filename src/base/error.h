/* The calling thread's latest failure. */
#ifndef LCX_ERROR_H
#define LCX_ERROR_H

#include "luacl/types.h"

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Records a failure and returns its status. */
lcl_status lcx_fail(lcl_status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* Records a bad argument and returns NULL. */
void *lcx_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Puts "subject: " before the latest message, and returns its status. */
lcl_status lcx_blame(const char *subject);

/* The status for a call that was given NULL: the earlier failure's, whose message stays. */
static inline lcl_status lcx_failure(void) {
    lcl_status status = lcl_error_status();
    if (status != LCL_OK) return status;
    lcx_refuse("an argument is NULL");
    return LCL_INVALID;
}

/* malloc and calloc that record their failure. */
void *lcx_allocate(size_t bytes);
void *lcx_allocate_zeroed(size_t bytes);

/* Returns from the calling function with the status of `call`, unless that is LCL_OK. */
#define TRY(call)                          \
    do {                                   \
        lcl_status tried = (call);         \
        if (tried != LCL_OK) return tried; \
    } while (0)

#endif
