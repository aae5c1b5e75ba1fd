/* Runs a program many times in one process, by putting back all that a run can change.
 *
 * That is safe because a seccomp filter decides what a run can change. It allows the system calls
 * whose effects `put_back` undoes, and turns the exit into a jump back to the host. Any other call,
 * such as for a thread or to write a file, ends the process before it takes effect. So does every
 * trouble here, and the server then runs the case in a plain fork. */

#if defined(__x86_64__) && defined(__GLIBC__) && defined(SYS_close_range) && \
    __has_include(<linux/seccomp.h>)
#define CAN_SNAPSHOT 1
#else
#define CAN_SNAPSHOT 0
#endif

/* The filter lets any call pass that has this for its sixth argument. */
#define OWN_CALL 0x5a4b4653

/* A system call that touches no memory of the C library. An error is negative. */
static long call(long number, long a, long b, long c, long d) {
#if CAN_SNAPSHOT
    register long fourth __asm__("r10") = d;
    __asm__ volatile("movl %5, %%r9d; syscall; xorl %%r9d, %%r9d"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "i"(OWN_CALL)
                     : "rcx", "r9", "r11", "cc", "memory");
    return number;
#else
    return syscall(number, a, b, c, d);
#endif
}

__attribute__((noreturn)) static void quit(int code) {
    for (;;) call(SYS_exit_group, code, 0, 0, 0);
}

/* Memory for the host lies far from any array that the program may overrun. */
#define APART(number) (CAN_SNAPSHOT ? (long)((32LL << 40) + ((number) << 20)) : 0L)

static void *map_apart(long number, size_t length, long sharing) {
    long flags = sharing | MAP_ANONYMOUS | MAP_NORESERVE;
    long start = syscall(SYS_mmap, APART(number), length, (long)(PROT_READ | PROT_WRITE), flags, -1L, 0L);
    return start == -1 ? NULL : (void *)start;
}

typedef struct Snapshot Snapshot;
typedef void Loop(Snapshot *, void *);

#if !CAN_SNAPSHOT

static void take_snapshot(Loop *loop, void *shared) { quit(1); }
static int run_program(Snapshot *snapshot) { quit(1); }
static void put_back(Snapshot *snapshot) { quit(1); }

#else

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <ucontext.h>

#define PAGE 4096L
#define END_OF_MEMORY ((1L << 47) - PAGE)
#define MOST_RANGES 256
/* The most pages of writable memory, touched or not. */
#define MOST_PAGES (1L << 19)
/* The most bytes to save. Copying more would take longer than a fork. */
#define MOST_SAVED (8L << 20)
/* A run of at least this many untouched pages is dropped after a case, and a shorter one is copied. */
#define FEWEST_DROPPED 8

typedef struct {
    long start, length;
} Range;

typedef struct {
    int count;
    Range at[MOST_RANGES];
} Ranges;

struct Snapshot {
    ucontext_t program, host, exit;
    Loop *loop;
    void *shared;
    long program_break, runs;
    int code;
    /* The program's private memory, and the free addresses where the kernel puts new mappings or
     * lets the stack grow. Those lie between this snapshot and the top of the stack. */
    Ranges writable, gaps;
    /* The writable memory again, by how it is put back. */
    Ranges copied, dropped;
    /* For each writable page, whether the program has ever been seen to touch it. */
    unsigned char is_touched[MOST_PAGES];
    uint64_t buffer[8 << 10];
    char stack[64 << 10];
    __attribute__((aligned(PAGE))) char saved[MOST_SAVED];
};

static Snapshot *current;

static void add_range(Ranges *ranges, long start, long length) {
    Range *last = ranges->at + ranges->count - 1;
    if (length <= 0) return;
    if (ranges->count > 0 && last->start + last->length == start) {
        last->length += length;
        return;
    }
    if (ranges->count++ == MOST_RANGES) quit(1);
    last[1].start = start;
    last[1].length = length;
}

static long open_to_read(const char *path) {
    long fd = call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY, 0);
    if (fd < 0) quit(1);
    return fd;
}

static long hexadecimal(char **text) {
    unsigned long value = 0;
    for (; **text != '-' && **text != ' '; ++*text) {
        value = 16 * value + (unsigned long)(**text <= '9' ? **text - '0' : **text - 'a' + 10);
    }
    ++*text;
    return (long)value;
}

static void read_mappings(Snapshot *snapshot) {
    char *line = (char *)snapshot->buffer, *end = line;
    long fd = open_to_read("/proc/self/maps"), more, mapped = 0, pages = 0;
    long own = (long)snapshot, own_end = (long)(snapshot + 1);
    while ((more = call(SYS_read, fd, (long)end, line + sizeof snapshot->buffer - end, 0)) > 0) end += more;
    call(SYS_close, fd, 0, 0, 0);
    if (more < 0 || end == line + sizeof snapshot->buffer) quit(1);
    while (line < end) {
        long start = hexadecimal(&line), stop = hexadecimal(&line);
        if (start < 0 || start >= END_OF_MEMORY) break;
        if (mapped >= own_end) add_range(&snapshot->gaps, mapped, start - mapped);
        mapped = stop;
        if (start < own_end && stop > own) {
            if (start != own || stop != own_end) quit(1);
        } else if (line[1] == 'w' && line[3] == 'p') {
            add_range(&snapshot->writable, start, stop - start);
            pages += (stop - start) / PAGE;
        }
        while (*line++ != '\n') {}
    }
    if (pages > MOST_PAGES) quit(1);
}

/* Notes the pages that are in memory or in swap. Any other still reads as it did at first. */
static void find_touched(Snapshot *snapshot) {
    const long most = sizeof snapshot->buffer / 8;
    unsigned char *is_touched = snapshot->is_touched;
    long fd = open_to_read("/proc/self/pagemap"), page, count, j;
    int i;
    for (i = 0; i < snapshot->writable.count; i++) {
        Range range = snapshot->writable.at[i];
        long end = (range.start + range.length) / PAGE;
        for (page = range.start / PAGE; page < end; page += count) {
            count = end - page < most ? end - page : most;
            if (call(SYS_pread64, fd, (long)snapshot->buffer, 8 * count, 8 * page) != 8 * count) quit(1);
            for (j = 0; j < count; j++, is_touched++) {
                if (snapshot->buffer[j] >> 62) *is_touched = 1;
            }
        }
    }
    call(SYS_close, fd, 0, 0, 0);
}

/* This cannot use `memcpy`, which goes by a table that the copy may be overwriting. */
static void copy_bytes(long to, long from, long length) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(length) : : "memory");
}

/* Saves the touched pages. Dropping any other costs a fault if the next run touches it, and else nothing. */
static void save(Snapshot *snapshot) {
    unsigned char *is_touched = snapshot->is_touched;
    long saved = 0, page, end;
    int i;
    snapshot->copied.count = snapshot->dropped.count = 0;
    for (i = 0; i < snapshot->writable.count; i++) {
        Range range = snapshot->writable.at[i];
        long count = range.length / PAGE;
        for (page = 0; page < count; page = end) {
            for (end = page; end < count && is_touched[end] == is_touched[page];) end++;
            add_range(is_touched[page] || end - page < FEWEST_DROPPED ? &snapshot->copied : &snapshot->dropped,
                      range.start + page * PAGE, (end - page) * PAGE);
        }
        is_touched += count;
    }
    for (i = 0; i < snapshot->copied.count; i++) {
        Range range = snapshot->copied.at[i];
        if (saved + range.length > MOST_SAVED) quit(1);
        copy_bytes((long)snapshot->saved + saved, range.start, range.length);
        saved += range.length;
    }
}

static void on_forbidden_call(int number, siginfo_t *info, void *context) {
    (void)number;
    if (info->si_syscall != SYS_exit_group) quit(1);
    current->code = (int)(((ucontext_t *)context)->uc_mcontext.gregs[REG_RDI] & 0xff);
    swapcontext(&current->exit, &current->host);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define LOAD_HIGH(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + 4)
#define PASS BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define STOP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)
#define PASS_IF(value) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), PASS
/* Allows a call if the given bits of one argument have this value. */
#define PASS_WITH(number, argument, bits, value)                                      \
    LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 4), LOAD(args[argument]), \
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits), PASS_IF(value)
#define ALL 0xffffffff

static void confine(void) {
    struct sock_filter rules[] = {
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), STOP,
        LOAD(nr),
        /* These calls change nothing, or only the standard streams. */
        PASS_IF(SYS_read), PASS_IF(SYS_write), PASS_IF(SYS_readv), PASS_IF(SYS_writev),
        PASS_IF(SYS_pread64), PASS_IF(SYS_lseek), PASS_IF(SYS_fstat), PASS_IF(SYS_newfstatat),
        PASS_IF(SYS_statx), PASS_IF(SYS_access), PASS_IF(SYS_poll), PASS_IF(SYS_futex),
        PASS_IF(SYS_getrandom), PASS_IF(SYS_sysinfo), PASS_IF(SYS_sched_getaffinity),
        PASS_IF(SYS_getpid), PASS_IF(SYS_gettid), PASS_IF(SYS_time), PASS_IF(SYS_gettimeofday),
        /* The effects of these calls are undone after the run. */
        PASS_IF(SYS_brk), PASS_IF(SYS_munmap), PASS_IF(SYS_mremap), PASS_IF(SYS_rt_sigprocmask),
        LOAD(args[5]), PASS_IF(OWN_CALL),
        /* `mmap` passes only where the kernel chooses the place: with no address, and not in the lowest 2 GiB. */
        LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 7),
        LOAD(args[0]), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 5),
        LOAD_HIGH(args[0]), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 3),
        LOAD(args[3]), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_32BIT, 1, 0), PASS,
        PASS_WITH(SYS_mprotect, 2, ALL, PROT_NONE),
        PASS_WITH(SYS_ioctl, 1, ALL, TCGETS),
        PASS_WITH(SYS_prlimit64, 2, ALL, 0),
        /* The clocks of CPU time do not pass, since they would count the earlier cases. */
        PASS_WITH(SYS_clock_gettime, 0, ALL, CLOCK_REALTIME),
        PASS_WITH(SYS_clock_gettime, 0, ALL, CLOCK_MONOTONIC),
#ifdef RUST_RUNTIME
        PASS_WITH(SYS_openat, 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY),
        PASS_WITH(SYS_close, 0, 0, 0),
        PASS_WITH(SYS_rt_sigaction, 0, ALL, SIGPIPE),
        PASS_WITH(SYS_rt_sigaction, 0, ALL, SIGSEGV),
        PASS_WITH(SYS_rt_sigaction, 0, ALL, SIGBUS),
        PASS_WITH(SYS_sigaltstack, 0, 0, 0),
#endif
        STOP,
    };
    struct sock_fprog filter;
    struct sigaction action;
    filter.len = sizeof rules / sizeof *rules;
    filter.filter = rules;
    __builtin_memset(&action, 0, sizeof action);
    action.sa_sigaction = on_forbidden_call;
    action.sa_flags = SA_SIGINFO;
    if (sigaction(SIGSYS, &action, NULL) != 0 || syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, (long)&filter, 0) != 0) {
        quit(1);
    }
}

/* Undoes what Rust's runtime does before `main`: it reads a file and sets up signals. */
static void put_back_runtime(void) {
#ifdef RUST_RUNTIME
    const long default_action[4] = {0, 0, 0, 0}, signals[3] = {SIGPIPE, SIGSEGV, SIGBUS};
    const stack_t no_stack = {NULL, SS_DISABLE, 0};
    int i;
    if (call(SYS_close_range, 3, OWN_STDIN - 1, 0, 0) != 0) quit(1);
    call(SYS_close_range, REPLIES + 1, ALL, 0, 0);
    for (i = 0; i < 3; i++) {
        if (call(SYS_dup3, OWN_STDIN + i, i, 0, 0) != i) quit(1);
        call(SYS_rt_sigaction, signals[i], (long)default_action, 0, 8);
    }
    call(SYS_sigaltstack, (long)&no_stack, 0, 0, 0);
#endif
}

static void put_back(Snapshot *snapshot) {
    long saved = (long)snapshot->saved, runs = ++snapshot->runs;
    /* Ever more rarely, the pages that runs touch join those that are copied. */
    int is_learning = runs >= 4 && (runs & (runs - 1)) == 0;
    int i;
    put_back_runtime();
    if (call(SYS_brk, snapshot->program_break, 0, 0, 0) != snapshot->program_break) quit(1);
    for (i = 0; i < snapshot->gaps.count; i++) {
        if (call(SYS_munmap, snapshot->gaps.at[i].start, snapshot->gaps.at[i].length, 0, 0) != 0) quit(1);
    }
    if (is_learning) find_touched(snapshot);
    for (i = 0; i < snapshot->dropped.count; i++) {
        Range range = snapshot->dropped.at[i];
        if (call(SYS_madvise, range.start, range.length, MADV_DONTNEED, 0) != 0) quit(1);
    }
    for (i = 0; i < snapshot->copied.count; i++) {
        Range range = snapshot->copied.at[i];
        copy_bytes(range.start, saved, range.length);
        saved += range.length;
    }
    if (is_learning) save(snapshot);
}

/* Runs the program from the snapshot to its exit, and gives the exit code. */
static int run_program(Snapshot *snapshot) {
    swapcontext(&snapshot->host, &snapshot->program);
    return snapshot->code;
}

/* The host's loop runs on a stack of its own, since the program's stack is put back too. */
static void start_loop(void) {
    Snapshot *snapshot = current;
    /* With huge pages, each touch of a large array would clear two megabytes. */
    syscall(SYS_prctl, PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L);
    confine();
    snapshot->program_break = call(SYS_brk, 0, 0, 0, 0);
    read_mappings(snapshot);
    find_touched(snapshot);
    save(snapshot);
    snapshot->loop(snapshot, snapshot->shared);
}

/* Starts `loop`, and returns each time that it calls `run_program`. */
static void take_snapshot(Loop *loop, void *shared) {
    Snapshot *snapshot = current = (Snapshot *)map_apart(1, sizeof(Snapshot), MAP_PRIVATE);
    if ((long)snapshot != APART(1) || getcontext(&snapshot->host) != 0) quit(1);
    snapshot->loop = loop;
    snapshot->shared = shared;
    snapshot->host.uc_stack.ss_sp = snapshot->stack;
    snapshot->host.uc_stack.ss_size = sizeof snapshot->stack;
    makecontext(&snapshot->host, start_loop, 0);
    swapcontext(&snapshot->program, &snapshot->host);
}

#endif
