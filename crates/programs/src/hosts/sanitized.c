/* Linked into the sanitizer build, to check that it starts and to keep its reports on our stderr. */

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int first_stderr = -1;

__attribute__((constructor(101))) static void start(void) {
    /* This lets sharkfuzz see whether the sanitizer starts, without running any of the program. */
    if (getenv("SHARKFUZZ_START_CHECK")) _exit(0);
    first_stderr = fcntl(2, F_DUPFD_CLOEXEC, 64);
}

/* The sanitizers call these before a report, which must reach us wherever stderr has been sent. */
__attribute__((weak)) void __asan_on_error(void) { dup2(first_stderr, 2); }
__attribute__((weak)) void __ubsan_on_report(void) { dup2(first_stderr, 2); }
