/* The string functions of POSIX and BSD. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static size_t bounded_length(const char *text, size_t limit)
{
    const char *end = memchr(text, 0, limit);
    return end ? (size_t)(end - text) : limit;
}

static char *duplicate(const char *text, size_t length)
{
    char *copy = malloc(length + 1);
    if (copy)
        copy[length] = 0;
    return copy ? memcpy(copy, text, length) : NULL;
}

static int compare_folded(const char *a, const char *b, size_t size)
{
    for (; size--; a++, b++) {
        int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (difference || !*a)
            return difference;
    }
    return 0;
}

size_t strnlen(const char *text, size_t limit) { return bounded_length(text, limit); }
char *strdup(const char *text) { return duplicate(text, strlen(text)); }
char *strndup(const char *text, size_t size) { return duplicate(text, bounded_length(text, size)); }
char *stpcpy(char *to, const char *from) { return strcpy(to, from) + strlen(from); }
void *mempcpy(void *to, const void *from, size_t n) { return (char *)memcpy(to, from, n) + n; }
int strcasecmp(const char *a, const char *b) { return compare_folded(a, b, -1); }
int strncasecmp(const char *a, const char *b, size_t size) { return compare_folded(a, b, size); }
int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
void bzero(void *memory, size_t size) { memset(memory, 0, size); }
int ffs(int bits) { return bits ? __builtin_ctz(bits) + 1 : 0; }

void *memccpy(void *to, const void *from, int last, size_t size)
{
    const char *end = memchr(from, last, size);
    if (end)
        size = end + 1 - (const char *)from;
    memcpy(to, from, size);
    return end ? (char *)to + size : NULL;
}

void *memrchr(const void *memory, int byte, size_t size)
{
    while (size--)
        if (((const char *)memory)[size] == (char)byte)
            return (char *)memory + size;
    return NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *field = *rest;
    if (field && (*rest = strpbrk(field, separators)))
        *(*rest)++ = 0;
    return field;
}
