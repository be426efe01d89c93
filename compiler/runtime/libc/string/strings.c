/* ISO C's functions for comparing, copying and searching strings. */
#include <string.h>

#include "words.h"

typedef const unsigned char *Bytes;

int memcmp(const void *left, const void *right, size_t size)
{
    Bytes a = left, b = right;
    if (CAN_LOAD((Word)a | (Word)b))
        for (; size >= WORD && AT(a, 0) == AT(b, 0); a += WORD, b += WORD)
            size -= WORD;
    for (Bytes end = a + size; a != end; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

int strcmp(const char *a, const char *b)
{
    if (IS_ALIGNED((Word)a | (Word)b))
        for (; AT(a, 0) == AT(b, 0) && !has_zero(AT(a, 0)); a += WORD)
            b += WORD;
    for (; *a && *a == *b; a++)
        b++;
    return *(Bytes)a - *(Bytes)b;
}

int strncmp(const char *a, const char *b, size_t size)
{
    for (; size && *a && *a == *b; a++, b++)
        size--;
    return size ? *(Bytes)a - *(Bytes)b : 0;
}

int strcoll(const char *a, const char *b) { return strcmp(a, b); }

size_t strxfrm(char *to, const char *from, size_t room)
{
    size_t length = strlen(from);
    if (length < room)
        memcpy(to, from, length + 1);
    return length;
}

char *strcpy(char *to, const char *from)
{
    for (char *at = to; (*at++ = *from++);) {}
    return to;
}

char *strncpy(char *to, const char *from, size_t size)
{
    for (char *at = to; size--; at++)
        from += (*at = *from) != 0;
    return to;
}

char *strcat(char *to, const char *from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t size)
{
    char *end = to + strlen(to);
    while (size-- && *from)
        *end++ = *from++;
    *end = 0;
    return to;
}

char *strchr(const char *text, int c)
{
    for (; *text != (char)c; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int c)
{
    const char *found = NULL;
    do
        if (*text == (char)c)
            found = text;
    while (*text++);
    return (char *)found;
}

static size_t span(const char *text, const char *members, unsigned is_member)
{
    unsigned char set[32] = {0};
    for (Bytes at = (Bytes)members; *at; at++)
        set[*at >> 3] |= 1 << (*at & 7);
    Bytes end = (Bytes)text;
    while (*end && (set[*end >> 3] >> (*end & 7) & 1) == is_member)
        end++;
    return end - (Bytes)text;
}

size_t strspn(const char *text, const char *members) { return span(text, members, 1); }
size_t strcspn(const char *text, const char *members) { return span(text, members, 0); }

char *strpbrk(const char *text, const char *members)
{
    text += span(text, members, 0);
    return *text ? (char *)text : NULL;
}

static char *next_token(char *text, const char *separators, char **rest)
{
    if (!text && !(text = *rest))
        return NULL;
    text += span(text, separators, 1);
    *rest = text + span(text, separators, 0);
    if (**rest)
        *(*rest)++ = 0;
    return *text ? text : NULL;
}

char *strtok_r(char *text, const char *set, char **rest) { return next_token(text, set, rest); }

char *strtok(char *text, const char *separators)
{
    static char *rest;
    return next_token(text, separators, &rest);
}

/* A rolling hash keeps the time linear on repetitive text. A string has the size -1. */
static void *search(Bytes text, size_t size, Bytes wanted, size_t length)
{
    unsigned goal = 0, hash = 0, weight = 1;
    for (size_t i = 0; i < length; i++) {
        goal += (goal << 8) + wanted[i];
        weight += weight << 8;
    }
    for (size_t end = 0;; end++) {
        if (hash == goal && end >= length && !memcmp(text + end - length, wanted, length))
            return (void *)(text + end - length);
        if (size == (size_t)-1 ? !text[end] : end == size)
            return NULL;
        hash += (hash << 8) + text[end] - (end >= length ? text[end - length] * weight : 0);
    }
}

char *strstr(const char *text, const char *wanted)
{
    return search((Bytes)text, -1, (Bytes)wanted, strlen(wanted));
}

void *memmem(const void *memory, size_t size, const void *wanted, size_t length)
{
    return search(memory, size, wanted, length);
}
