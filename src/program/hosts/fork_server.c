/* The warm host of C and C++, compiled as either. It stops the program before its own
 * constructors, and forks it from there for each case. warm.rs describes the protocol.
 *
 * Programs define their own `read` and `write`, so this makes its system calls by number. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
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

static void reply(long pipe, int status, int dirty, long peak) {
    struct rusage all;
    struct {
        unsigned char code, signal, dirty, unused[5];
        int64_t micros, peak;
    } message = {0, 0, 0, {0}, 0, 0};
    message.code = (unsigned char)(WIFEXITED(status) ? WEXITSTATUS(status) : 0);
    message.signal = (unsigned char)(WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    message.dirty = (unsigned char)dirty;
    if (syscall(SYS_getrusage, (long)RUSAGE_CHILDREN, &all) == 0) {
        message.micros = (int64_t)(all.ru_utime.tv_sec + all.ru_stime.tv_sec) * 1000000;
        message.micros += all.ru_utime.tv_usec + all.ru_stime.tv_usec;
    }
    message.peak = peak;
    if (syscall(SYS_write, pipe, &message, sizeof message) < 0) _exit(1);
}

__attribute__((constructor(101))) static void serve(void) {
    char *pipes = getenv("SHARKFUZZ_HOST");
    long requests, replies;
    if (!pipes) return;
    requests = strtol(pipes, &pipes, 10);
    replies = strtol(pipes, &pipes, 10);
    unsetenv("SHARKFUZZ_HOST");
    prepare_streams();
    reply(replies, 0, 0, 0);
    for (;;) {
        struct rusage usage;
        int status, dirty;
        char request;
        /* The child is made ahead of its case, while sharkfuzz is busy with the last one. */
        long child = fork();
        if (child == 0) {
            syscall(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL);
            if (syscall(SYS_read, requests, &request, 1L) != 1) _exit(0);
            return;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0L, &usage) != child) _exit(1);
        /* What the case left running has become our child. */
        dirty = syscall(SYS_wait4, -1L, NULL, (long)WNOHANG, NULL) >= 0;
        reply(replies, status, dirty, usage.ru_maxrss);
    }
}
