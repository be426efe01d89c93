/* Environment variables. Strings are never freed, since getenv's callers may still hold them. */
#include "../internal.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char **entry_of(const char *name, size_t length)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
            return entry;
    return NULL;
}

static int is_name(const char *name) { return name && *name && !strchr(name, '='); }

char *getenv(const char *name)
{
    char **entry = entry_of(name, strlen(name));
    return entry ? *entry + strlen(name) + 1 : NULL;
}

int unsetenv(const char *name)
{
    if (!is_name(name))
        return __fail(EINVAL);
    for (char **entry; (entry = entry_of(name, strlen(name)));)
        for (; *entry; entry++)
            entry[0] = entry[1];
    return 0;
}

int putenv(char *assignment)
{
    static char **own;
    size_t length = strcspn(assignment, "="), count = 0;
    if (!assignment[length])
        return unsetenv(assignment);
    char **entry = entry_of(assignment, length);
    if (!entry) {
        while (environ && environ[count])
            count++;
        char **grown = calloc(count + 2, sizeof *grown);
        if (!grown)
            return -1;
        memcpy(grown, environ, count * sizeof *grown);
        free(own);
        environ = own = grown;
        entry = grown + count;
    }
    *entry = assignment;
    return 0;
}

int setenv(const char *name, const char *value, int overwrites)
{
    if (!is_name(name))
        return __fail(EINVAL);
    if (!overwrites && getenv(name))
        return 0;
    char *assignment = malloc(strlen(name) + strlen(value) + 2);
    return assignment ? putenv(strcat(strcat(strcpy(assignment, name), "="), value)) : -1;
}
