/* Running gnuplot. Its three streams are nameless files, so no shell is needed, neither process
 * waits on a full pipe, and no SIGPIPE can come. */
#include "io/plot.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;

enum { INPUT, OUTPUT, MESSAGES, STREAMS };

static int start(FILE *const streams[STREAMS], pid_t *child) {
    /* Its own standard input, gnuplot would read a byte at a time. */
    char *const words[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    for (int n = 0; n < STREAMS && !error; n++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[n]), n);
    if (!error) error = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* gnuplot repeats the command that failed, and ends with "line N: " and the reason. */
static lcl_status report(FILE *messages) {
    Contents text;
    rewind(messages);
    if (lcx_read_stream(messages, &text) == LCL_OK) {
        while (text.length > 0 && text.data[text.length - 1] == '\n')
            text.data[--text.length] = '\0';
        const char *line = strrchr(text.data, '\n'), *last = line ? line : text.data;
        const char *reason = strstr(last, ": ");
        lcx_fail(LCL_INVALID, "gnuplot failed: %s", reason ? reason + 2 : last + (line != NULL));
    }
    free(text.data);
    return lcx_failure();
}

/* A host that ignores SIGCHLD gets no status, so then the picture alone tells. */
static lcl_status run(FILE *const streams[STREAMS], Contents *picture) {
    if (!streams[OUTPUT] || !streams[MESSAGES] || fflush(streams[INPUT]) != 0 ||
        ferror(streams[INPUT]))
        return lcx_fail(LCL_FILE_ERROR, "a temporary file failed: %s", strerror(errno));
    rewind(streams[INPUT]);
    pid_t child;
    int error = start(streams, &child), status = 0;
    if (error)
        return lcx_fail(LCL_FILE_ERROR, "the program gnuplot can't be run: %s",
                        error == ENOENT ? "it is not installed, or not on PATH" : strerror(error));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    rewind(streams[OUTPUT]);
    TRY(lcx_read_stream(streams[OUTPUT], picture));
    return status == 0 && picture->length > 0 ? LCL_OK : report(streams[MESSAGES]);
}

lcl_status lcx_run_gnuplot(FILE *script, Contents *picture) {
    FILE *streams[STREAMS] = {script, tmpfile(), tmpfile()};
    lcl_status status = run(streams, picture);
    for (int n = OUTPUT; n < STREAMS; n++)
        if (streams[n]) fclose(streams[n]);
    return status;
}
