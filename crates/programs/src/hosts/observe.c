/* What an observed C or C++ program calls, and the trace that it prints at exit. The calls are put
 * in by languages/c/assembly.rs, and observation.rs has the form of the trace. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A step is a block of the program's own, or of a library's header. */
#define MOST_STEPS 1000000

typedef struct {
    double distance, greatest;
    int64_t sides;
} Comparison;

/* The program's assembly defines these. The first count is that of all blocks in headers. */
extern uint64_t sharkfuzz_counts[];
extern Comparison sharkfuzz_comparisons[];
extern const int sharkfuzz_blocks, sharkfuzz_sites;

static uint64_t steps;
static int is_cut_off, is_in_full;
static char *top, *bottom;

__attribute__((constructor(102))) static void begin(void) {
    is_in_full = getenv("SHARKFUZZ_IN_FULL") != NULL;
    top = bottom = __builtin_frame_address(0);
}

__attribute__((destructor(101))) static void report(void) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) return;
    fprintf(stream, "sharkfuzz-trace %d %ld\n", is_cut_off, (long)(top - bottom));
    for (int i = 0; i < sharkfuzz_blocks; i++) fprintf(stream, "%lu ", sharkfuzz_counts[i]);
    fputc('\n', stream);
    for (int i = 0; i < sharkfuzz_sites; i++) {
        Comparison it = sharkfuzz_comparisons[i];
        if (it.sides) fprintf(stream, "%d %d %.17g %.17g ", i, (int)it.sides, it.distance, it.greatest);
    }
    fputc('\n', stream);
    fclose(stream);
    /* The call is by number, since programs define their own `write`. */
    syscall(SYS_write, 2, text, length);
}

void sharkfuzz_pc(int block) {
    char *frame = __builtin_frame_address(0);
    /* Only the main stack is measured. A thread's stack lies much further off. */
    if (frame < bottom && top - frame < (1L << 26)) bottom = frame;
    sharkfuzz_counts[block]++;
    if (++steps + sharkfuzz_counts[0] > MOST_STEPS && !is_in_full) {
        is_cut_off = 1;
        report();
        syscall(SYS_exit_group, 0);
    }
}

static void compare(int site, double distance, double lesser) {
    Comparison *it = &sharkfuzz_comparisons[site];
    if (distance - distance != 0) return;
    if (!it->sides || __builtin_fabs(distance) < __builtin_fabs(it->distance)) it->distance = distance;
    if (lesser > it->greatest) it->greatest = lesser;
    it->sides |= distance < 0 ? 1 : distance > 0 ? 4 : 2;
}

/* The compiler does not say which integers have a sign. Most do. */
#define COMPARE(name, Operand, Exact)                                          \
    void sharkfuzz_##name(Operand left, Operand right, int site) {             \
        compare(site, (double)((Exact)left - right), left < right ? left : right); \
    }
COMPARE(cmp1, int8_t, int)
COMPARE(cmp2, int16_t, int)
COMPARE(cmp4, int32_t, int64_t)
COMPARE(cmp8, int64_t, long double)
COMPARE(cmpf, float, double)
COMPARE(cmpd, double, double)
