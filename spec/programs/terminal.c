/* Runs a program at a terminal of its own, and prints what it shows. Each further argument is typed
 * once the program waits at its prompt, and then Ctrl-D is.
 *   terminal PROGRAM KEYS... */
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define PATIENCE_SECONDS 120

/* A session's leader takes the first terminal that it opens. */
_Noreturn static void become(const char *program, int terminal) {
    setsid();
    int own = open(ptsname(terminal), O_RDWR);
    for (int stream = 0; stream < 3; stream++) dup2(own, stream);
    close(terminal);
    execl(program, program, (char *)NULL);
    _exit(127);
}

/* Copies the output up to a prompt at the start of a new line. False if it ends first. */
static bool await_prompt(int terminal) {
    char line[4] = "...";
    for (size_t length = strlen(line); strcmp(line, "> ") != 0 && strcmp(line, ">> ") != 0;) {
        char shown;
        if (read(terminal, &shown, 1) != 1) return false;
        putchar(shown);
        if (shown == '\n') memset(line, 0, sizeof line), length = 0;
        else if (shown != '\r' && length + 1 < sizeof line) line[length++] = shown;
    }
    /* The editor shows its prompt a moment before it takes keys one at a time. */
    struct termios modes;
    do poll(NULL, 0, 20);
    while (tcgetattr(terminal, &modes) == 0 && modes.c_lflag & ICANON);
    return true;
}

int main(int count, char **words) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY), status = 0;
    if (count < 2 || terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) return 2;
    pid_t child = fork();
    if (child == 0) become(words[1], terminal);
    alarm(PATIENCE_SECONDS);
    for (int n = 2; await_prompt(terminal); n++) {
        const char *keys = n < count ? words[n] : "\4";
        if (write(terminal, keys, strlen(keys)) < 0) return 2;
    }
    return waitpid(child, &status, 0) != child || status != 0;
}
