/* Compilers' messages. */
#ifndef LCX_BUILD_LOG_H
#define LCX_BUILD_LOG_H

/* NVIDIA's compiler gives each place as "<kernel>:LINE", whatever #line says. This is its log with
 * the places that `source` asks for, which the caller frees; or NULL. */
char *lcx_follow_line_marks(const char *log, const char *source);

#endif
