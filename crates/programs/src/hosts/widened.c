/* Linked into a build with -ftrapv, which calls these functions for its signed arithmetic. They work
 * in 128 bits. A result that does not fit its type goes into a table, and the program gets a stand-in
 * for it: a number near the type's limit, with the same sign. Arithmetic on a stand-in is exact, and
 * any other use of it, such as a division or a print, gives nonsense. So the output changes where an
 * overflow bears on it, and as a rule nowhere else. That is no proof either way: a comparison may
 * come out the same by chance, and a program may use the bits of a wrapped number on purpose. */

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef __int128 Wide;

enum { SLOTS = 1 << 22 };

/* Program::run_widened looks for this line on stderr. */
#define TABLE_IS_FULL "\nsharkfuzz: the table of wide numbers is full\n"

/* Stand-ins keep clear of the limits themselves, which programs use for infinity. */
#define FIRST(limit) ((limit) - SLOTS - (1 << 16))

static Wide *table;
static int used, first_stderr;

/* The program may close its stderr, or send it to a file. */
__attribute__((constructor(101))) static void keep_stderr(void) {
    first_stderr = fcntl(2, F_DUPFD_CLOEXEC, 64);
}

static Wide value(int64_t number, int64_t limit) {
    uint64_t slot = (number < 0 ? -(uint64_t)number : (uint64_t)number) - FIRST(limit);
    if (slot >= SLOTS || !table || !table[slot]) return number;
    return number < 0 ? -table[slot] : table[slot];
}

static int64_t number(Wide value, int64_t limit) {
    Wide size = value < 0 ? -value : value;
    uint64_t slot = ((uint64_t)size ^ (uint64_t)(size >> 61)) * 0x9e3779b97f4a7c15u >> 42;
    if (-limit - 1 <= value && value <= limit) return (int64_t)value;
    if (!table) table = calloc(SLOTS, sizeof *table);
    while (table[slot] && table[slot] != size) slot = (slot + 1) % SLOTS;
    if (!table[slot] && ++used > SLOTS / 2) {
        dprintf(first_stderr, TABLE_IS_FULL);
        _Exit(1);
    }
    table[slot] = size;
    return (value < 0 ? -1 : 1) * (FIRST(limit) + (int64_t)slot);
}

#define ARITHMETIC(type, limit, add, subtract, multiply, negate)                                 \
    type add(type a, type b) { return number(value(a, limit) + value(b, limit), limit); }       \
    type subtract(type a, type b) { return number(value(a, limit) - value(b, limit), limit); }  \
    type multiply(type a, type b) { return number(value(a, limit) * value(b, limit), limit); }  \
    type negate(type a) { return number(-value(a, limit), limit); }

ARITHMETIC(int32_t, INT32_MAX, __addvsi3, __subvsi3, __mulvsi3, __negvsi2)
ARITHMETIC(int64_t, INT64_MAX, __addvdi3, __subvdi3, multiply, __negvdi2)

/* narrowing.rs has a program multiply by 2^32 wherever it narrows a number. */
int64_t __mulvdi3(int64_t a, int64_t b) {
    return b == (int64_t)1 << 32 ? number(value(a, INT64_MAX), INT32_MAX) * b : multiply(a, b);
}
