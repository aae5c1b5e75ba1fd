/* Loaded into a program that names files by absolute paths. It redirects those paths, which
 * SHARKFUZZ_PATHS lists one to a line, into the scratch folder. The program's own strings stay as
 * they are, so one that only looks like a path comes to no harm.
 *
 * This file includes few headers, since the others declare these functions in ways that vary. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_PATH 4096

static const char *redirected(const char *path, char *buffer) {
    const char *list = getenv("SHARKFUZZ_PATHS"), *scratch = getenv("SHARKFUZZ_SCRATCH"), *at;
    size_t length;
    if (!path || *path != '/' || !list || !scratch) return path;
    length = strlen(path);
    /* The list begins and ends with a line end. */
    for (at = strstr(list, path); at; at = strstr(at + 1, path)) {
        if (at[-1] == '\n' && at[length] == '\n' && strlen(scratch) + length < LONGEST_PATH) {
            return strcat(strcpy(buffer, scratch), path);
        }
    }
    return path;
}

/* Each function below has at most five arguments, none larger than a word, so one macro forwards them all. */
#define FORWARD(name, path)                                                  \
    long name(long a, long b, long c, long d, long e) {                      \
        char buffer[LONGEST_PATH];                                           \
        long (*next)(long, long, long, long, long) = dlsym(RTLD_NEXT, #name); \
        path = (long)redirected((const char *)path, buffer);                 \
        return next(a, b, c, d, e);                                          \
    }
#define FORWARD_BOTH(name, path) FORWARD(name, path) FORWARD(name##64, path)

FORWARD_BOTH(open, a)
FORWARD_BOTH(creat, a)
FORWARD_BOTH(fopen, a)
FORWARD_BOTH(freopen, a)
FORWARD_BOTH(stat, a)
FORWARD_BOTH(lstat, a)
FORWARD_BOTH(openat, b)
FORWARD_BOTH(fstatat, b)
FORWARD_BOTH(__xstat, b)
FORWARD_BOTH(__lxstat, b)
FORWARD(access, a)
FORWARD(statx, b)
