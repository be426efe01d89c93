/* Copying and filling memory, and the length of a string: what nearly every program needs. */
#include <string.h>

typedef unsigned long __attribute__((may_alias)) Word;
enum { WORD = sizeof(Word) };

#ifdef __riscv
#define IN_STEP(a, b) ((((Word)(a) ^ (Word)(b)) & (WORD - 1)) == 0)
#else
#define IN_STEP(a, b) 1
#endif

void *memcpy(void *destination, const void *source, size_t size)
{
    char *to = destination, *end = to + size;
    const char *from = source;
    if (size >= WORD && IN_STEP(to, from)) {
        while ((Word)to & (WORD - 1))
            *to++ = *from++;
        for (; end - to >= 4 * WORD; to += 4 * WORD, from += 4 * WORD) {
            ((Word *)to)[0] = ((const Word *)from)[0];
            ((Word *)to)[1] = ((const Word *)from)[1];
            ((Word *)to)[2] = ((const Word *)from)[2];
            ((Word *)to)[3] = ((const Word *)from)[3];
        }
        for (; end - to >= WORD; to += WORD, from += WORD)
            *(Word *)to = *(const Word *)from;
    }
    while (to != end)
        *to++ = *from++;
    return destination;
}

/* memcpy goes upwards, which is right for an overlap too if the destination is the lower. */
void *memmove(void *destination, const void *source, size_t size)
{
    char *to = destination;
    const char *from = source;
    if ((Word)to - (Word)from >= size)
        return memcpy(to, from, size);
    if (IN_STEP(to, from)) {
        for (; size && (Word)(to + size) & (WORD - 1); size--)
            to[size - 1] = from[size - 1];
        for (; size >= WORD; size -= WORD)
            *(Word *)(to + size - WORD) = *(const Word *)(from + size - WORD);
    }
    while (size--)
        to[size] = from[size];
    return destination;
}

void *memset(void *destination, int byte, size_t size)
{
    char *to = destination, *end = to + size;
    Word pattern = (unsigned char)byte;
    pattern |= pattern << 8;
    pattern |= pattern << 16;
    pattern |= pattern << 16 << 16;
    while (to != end && (Word)to & (WORD - 1))
        *to++ = byte;
    for (; end - to >= WORD; to += WORD)
        *(Word *)to = pattern;
    while (to != end)
        *to++ = byte;
    return destination;
}

size_t strlen(const char *text)
{
    const char *end = text;
    while (*end)
        end++;
    return end - text;
}

void *memchr(const void *memory, int byte, size_t size)
{
    for (const unsigned char *at = memory; size--; at++)
        if (*at == (unsigned char)byte)
            return (void *)at;
    return NULL;
}
