/* A failed assertion, in glibc's words. */
#include "../internal.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function)
{
    const char *path = __program_name ? __program_name : "", *slash = strrchr(path, '/');
    fprintf(stderr, "%s: %s:%u: %s: Assertion `%s' failed.\n", slash ? slash + 1 : path, file, line,
            function, condition);
    abort();
}
