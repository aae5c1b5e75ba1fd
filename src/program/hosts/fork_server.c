/* The warm host of C and C++, compiled as either. It stops the program before its own
 * constructors, and forks it from there for each case. warm.rs describes the protocol.
 *
 * Programs define their own `read` and `write`, so this makes its system calls by number. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __cplusplus
/* std::ios_base::Init, which is linked only if the program uses iostreams. */
void construct_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
void destroy_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));
#endif

/* The first Init sets up the streams for good, which then need not be done for each case. */
static void prepare_streams(void) {
#ifdef __cplusplus
    char init;
    if (construct_streams && destroy_streams) {
        construct_streams(&init);
        destroy_streams(&init);
    }
#endif
}

static void reply(long pipe, int status, int dirty) {
    unsigned char bytes[3];
    bytes[0] = (unsigned char)(WIFEXITED(status) ? WEXITSTATUS(status) : 0);
    bytes[1] = (unsigned char)(WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    bytes[2] = (unsigned char)dirty;
    if (syscall(SYS_write, pipe, bytes, sizeof bytes) < 0) _exit(1);
}

__attribute__((constructor(101))) static void serve(void) {
    char *pipes = getenv("SHARKFUZZ_HOST");
    long requests, replies;
    if (!pipes) return;
    requests = strtol(pipes, &pipes, 10);
    replies = strtol(pipes, &pipes, 10);
    unsetenv("SHARKFUZZ_HOST");
    prepare_streams();
    reply(replies, 0, 0);
    for (;;) {
        int status;
        char request;
        /* The child is made ahead of its case, while sharkfuzz is busy with the last one. */
        long child = fork();
        if (child == 0) {
            syscall(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL);
            if (syscall(SYS_read, requests, &request, 1L) != 1) _exit(0);
            return;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0L, NULL) != child) _exit(1);
        /* What the case left running has become our child. */
        reply(replies, status, syscall(SYS_wait4, -1L, NULL, (long)WNOHANG, NULL) >= 0);
    }
}
