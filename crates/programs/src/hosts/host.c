/* The warm host of C, C++ and Rust, compiled as C or C++. It stops the program before its own
 * constructors, and forks it from there. warm/protocol.rs has the protocol.
 *
 * A child runs one case, or else many, with its memory put back after each (see snapshot.h). If a
 * child with a snapshot dies, for whatever reason, its case is run again by a plain child.
 *
 * Programs define their own `read` and `write`, so this makes its system calls by number. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A program may have a global called `fork` or `environ`, so the library's inner names are used. */
#ifdef __GLIBC__
pid_t fork_of_library(void) __asm__("__fork");
#define FORK fork_of_library
#define ENVIRON __environ
#else
#define FORK fork
#define ENVIRON environ
#endif

/* The host's descriptors, above those that a program opens. The first three are copies of 0 to 2. */
enum { OWN_STDIN = 59, OWN_STDOUT, OWN_STDERR, REQUESTS, REPLIES };

#include "snapshot.h"

/* A fork costs little beside a case of this many microseconds, and measures its memory. */
#define LONG_CASE 5000
/* A snapshot has paid for itself after WORTHWHILE cases. After one that has not, up to MOST_FORKS
 * cases get a plain fork. */
#define WORTHWHILE 8
#define MOST_FORKS 1024

/* The state of a batch, which the server shares with its children. */
typedef struct {
    unsigned char request[64 << 10];
    uint32_t length, at, count; /* The request's length, and the place and number of the case. */
    int64_t started, deadline;
    int64_t children_cpu; /* The CPU time of the children that have ended. */
    int is_running;       /* Whether a case has begun and has no record yet. */
    int is_provisional;   /* Whether the child's end says nothing of the case. */
    long served;          /* How many cases the child has run. */
    char **arguments_end;
} Batch;

#ifdef __cplusplus
/* std::ios_base::Init, which is linked only if the program uses iostreams. */
void construct_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
void destroy_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));
#endif

/* Sets up the C++ streams once, by a first Init, so that no case needs to. */
static void prepare_streams(void) {
#ifdef __cplusplus
    char init;
    if (construct_streams && destroy_streams) {
        construct_streams(&init);
        destroy_streams(&init);
    }
#endif
}

static int64_t micros_on(clockid_t clock) {
    struct timespec now = {0, 0};
    if (clock == CLOCK_MONOTONIC) clock_gettime(clock, &now);
    else call(SYS_clock_gettime, clock, (long)&now, 0, 0);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void send_all(long fd, const void *bytes, long length) {
    if (call(SYS_write, fd, (long)bytes, length, 0) != length) quit(1);
}

static uint32_t number_at(const Batch *batch, uint32_t at) {
    uint32_t number;
    __builtin_memcpy(&number, batch->request + at, sizeof number);
    return number;
}

static void await_request(Batch *batch) {
    uint32_t length = 0;
    while (length < 8 || length < number_at(batch, 0)) {
        long more = call(SYS_read, REQUESTS, (long)(batch->request + length), (long)sizeof batch->request - length, 0);
        if (more <= 0) quit(0);
        length += (uint32_t)more;
    }
    batch->length = length;
    batch->at = 8;
    batch->count = 0;
    batch->deadline = micros_on(CLOCK_MONOTONIC) + number_at(batch, 4);
}

static void begin_case(Batch *batch) {
    char *arguments, *input, *at, **argument;
    if (batch->at == batch->length) await_request(batch);
    arguments = (char *)batch->request + batch->at + 8;
    input = arguments + number_at(batch, batch->at);
    /* The host was started with as many arguments as a case has. */
    argument = batch->arguments_end;
    for (at = input; at-- > arguments;) {
        if (at == arguments || at[-1] == 0) *--argument = at;
    }
    if (batch->count > 0) {
        long length = number_at(batch, batch->at + 4);
        if (call(SYS_pwrite64, OWN_STDIN, (long)input, length, 0) != length) quit(1);
        call(SYS_ftruncate, OWN_STDIN, length, 0, 0);
    }
    call(SYS_lseek, OWN_STDIN, 0, SEEK_SET, 0);
    batch->started = micros_on(CLOCK_MONOTONIC);
    batch->is_running = 1;
}

static void send_record(int code, int signal_number, int is_void, int64_t micros, long peak) {
    struct {
        char mark[12];
        unsigned char code, signal_number, is_void, unused;
        uint32_t micros, peak;
    } record = {{0}, 0, 0, 0, 0, 0, 0};
    __builtin_memcpy(record.mark, "\377sharkfuzz\376\375", sizeof record.mark);
    record.code = (unsigned char)code;
    record.signal_number = (unsigned char)signal_number;
    record.is_void = (unsigned char)is_void;
    record.micros = (uint32_t)micros;
    record.peak = (uint32_t)peak;
    send_all(OWN_STDOUT, &record, sizeof record);
    send_all(OWN_STDERR, &record, sizeof record);
}

static void send_reply(uint32_t count, int is_dirty, int64_t children_cpu) {
    struct {
        uint32_t count, is_dirty;
        int64_t children_cpu;
    } reply;
    reply.count = count;
    reply.is_dirty = (uint32_t)is_dirty;
    reply.children_cpu = children_cpu;
    send_all(REPLIES, &reply, sizeof reply);
}

/* Sends a case's record, and returns whether the batch is over. */
static int end_case(Batch *batch, int code, int signal_number, long peak, int is_dirty) {
    int64_t now = micros_on(CLOCK_MONOTONIC);
    send_record(code, signal_number, 0, now - batch->started, peak);
    batch->is_running = 0;
    batch->count++;
    batch->at += 8 + number_at(batch, batch->at) + number_at(batch, batch->at + 4);
    if (is_dirty || now > batch->deadline) batch->at = batch->length;
    return batch->at == batch->length;
}

/* The loop of a child that has a snapshot. */
static void serve_from(Snapshot *snapshot, void *shared) {
    Batch *batch = (Batch *)shared;
    for (;;) {
        int code;
        begin_case(batch);
        code = run_program(snapshot);
        if (micros_on(CLOCK_MONOTONIC) - batch->started > LONG_CASE) {
            batch->is_provisional = 0;
            quit(code);
        }
        if (end_case(batch, code, 0, 0, 0)) {
            send_reply(batch->count, 0, batch->children_cpu + micros_on(CLOCK_PROCESS_CPUTIME_ID));
        }
        batch->served++;
        put_back(snapshot);
    }
}

/* Waits for a child, and deals with the case that it was running. */
static void reap(Batch *batch, long child) {
    struct rusage own, all;
    int status, is_dirty;
    if (child < 0 || call(SYS_wait4, child, (long)&status, 0, (long)&own) != child) quit(1);
    /* What the case left running has become our child. */
    is_dirty = call(SYS_wait4, -1, 0, WNOHANG, 0) >= 0;
    if (call(SYS_getrusage, RUSAGE_CHILDREN, (long)&all, 0, 0) == 0) {
        batch->children_cpu = (int64_t)(all.ru_utime.tv_sec + all.ru_stime.tv_sec) * 1000000;
        batch->children_cpu += all.ru_utime.tv_usec + all.ru_stime.tv_usec;
    }
    if (batch->is_provisional) {
        if (batch->is_running) send_record(0, 0, 1, 0, 0);
        batch->is_running = 0;
    } else if (!batch->is_running) {
        quit(1);
    } else if (end_case(batch, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                        WIFSIGNALED(status) ? WTERMSIG(status) : 0, own.ru_maxrss, is_dirty)) {
        send_reply(batch->count, is_dirty, batch->children_cpu);
    }
}

static void take_descriptors(char *numbers) {
    long old[5] = {0, 1, 2, 0, 0};
    int i;
    old[3] = strtol(numbers, &numbers, 10);
    old[4] = strtol(numbers, &numbers, 10);
    /* Copy to higher numbers first, since a pipe may have one of the numbers that are wanted. */
    for (i = 0; i < 5; i++) {
        long copy = call(SYS_fcntl, old[i], F_DUPFD, REPLIES + 1, 0);
        if (i >= 3) call(SYS_close, old[i], 0, 0, 0);
        old[i] = copy;
    }
    for (i = 0; i < 5; i++) {
        if (call(SYS_dup3, old[i], OWN_STDIN + i, O_CLOEXEC, 0) < 0) quit(1);
        call(SYS_close, old[i], 0, 0, 0);
    }
}

/* The server's loop. In a host it returns, and so lets the program begin, only in a child. */
__attribute__((constructor(101))) static void serve(void) {
    char *pipes = getenv("SHARKFUZZ_HOST");
    long forks_due = 0, next_forks = 1, server = call(SYS_getpid, 0, 0, 0, 0);
    Batch *batch;
    if (!pipes) return;
    take_descriptors(pipes);
    batch = (Batch *)map_apart(0, sizeof *batch, MAP_SHARED);
    if (!batch) quit(1);
    /* The arguments lie just before the environment. */
    batch->arguments_end = ENVIRON - 1;
    unsetenv("SHARKFUZZ_HOST");
    prepare_streams();
    send_reply(0, 0, 0);
    for (;;) {
        int has_snapshot = CAN_SNAPSHOT && forks_due == 0;
        long child;
        batch->is_provisional = has_snapshot;
        batch->served = 0;
        /* The child is made ahead of its case, while sharkfuzz is busy with the last one. */
        child = FORK();
        if (child == 0) {
            call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0);
            /* A server that died before that call sends no signal. */
            if (call(SYS_getppid, 0, 0, 0, 0) != server) quit(1);
            errno = 0;
            if (has_snapshot) take_snapshot(serve_from, batch);
            else begin_case(batch);
            return;
        }
        reap(batch, child);
        if (!has_snapshot) {
            forks_due -= CAN_SNAPSHOT;
        } else if (batch->served >= WORTHWHILE) {
            forks_due = next_forks = 1;
        } else {
            forks_due = next_forks;
            if (next_forks < MOST_FORKS) next_forks *= 2;
        }
    }
}
