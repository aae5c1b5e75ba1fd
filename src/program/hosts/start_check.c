/* Linked into the sanitizer build. It lets sharkfuzz see whether the sanitizer starts,
 * without running any of the program. */

#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor(101))) static void end_if_only_checked(void) {
    if (getenv("SHARKFUZZ_START_CHECK")) _exit(0);
}
