/* Copying and filling memory, and the length of a string: what nearly every program needs. */
#include <string.h>

#include "words.h"

/* Right for an overlap too, if the destination is the lower. */
static inline void copy_upwards(char *to, const char *from, size_t size)
{
    char *end = to + size;
    if (size >= 2 * WORD) {
        while (!IS_ALIGNED(to))
            *to++ = *from++;
        char *last = (char *)((Word)end & -WORD);
        if (CAN_LOAD(from)) {
            for (; last - to >= 4 * WORD; to += 4 * WORD, from += 4 * WORD) {
                Word a = AT(from, 0), b = AT(from, 1), c = AT(from, 2), d = AT(from, 3);
                AT(to, 0) = a, AT(to, 1) = b, AT(to, 2) = c, AT(to, 3) = d;
            }
            for (; to != last; to += WORD, from += WORD)
                AT(to, 0) = AT(from, 0);
        } else { /* Each word is made of two aligned ones. */
            unsigned shift = (Word)from % WORD * 8;
            const Word *source = (const Word *)((Word)from & -WORD);
            from += last - to;
            for (Word low = *source, high; to != last; to += WORD, low = high) {
                high = *++source;
                AT(to, 0) = low >> shift | high << (8 * WORD - shift);
            }
        }
    }
    while (to != end)
        *to++ = *from++;
}

#ifdef __riscv
void *memcpy(void *destination, const void *source, size_t size)
{
    copy_upwards(destination, source, size);
    return destination;
}
#else
/* The first and the last `n` bytes cover any size from n to 2n. */
#define COPY(n, offset) \
    do { \
        typedef struct __attribute__((may_alias)) { char bytes[n]; } Part; \
        *(Part *)(to + (offset)) = *(const Part *)(from + (offset)); \
    } while (0)
#define COPY_ENDS(n) do { COPY(n, 0); COPY(n, size - n); } while (0)

void *memcpy(void *destination, const void *source, size_t size)
{
    char *to = destination;
    const char *from = source;
    if (size >= 32) {
        for (size_t done = 0; done < size - 32; done += 32)
            COPY(32, done);
        COPY(32, size - 32);
    } else if (size >= 16) {
        COPY_ENDS(16);
    } else if (size >= 8) {
        COPY_ENDS(8);
    } else if (size >= 4) {
        COPY_ENDS(4);
    } else if (size) {
        COPY_ENDS(1);
        COPY(1, size / 2);
    }
    return destination;
}
#endif

void *memmove(void *destination, const void *source, size_t size)
{
    char *to = destination;
    const char *from = source;
    if ((Word)to - (Word)from >= size) {
#ifndef __riscv
        if ((Word)from - (Word)to < size) {
            copy_upwards(to, from, size);
            return destination;
        }
#endif
        return memcpy(to, from, size);
    }
    if (CAN_LOAD((Word)to ^ (Word)from)) {
        for (; size && !IS_ALIGNED(to + size); size--)
            to[size - 1] = from[size - 1];
        for (; size >= WORD; size -= WORD)
            AT(to + size, -1) = AT(from + size, -1);
    }
    while (size--)
        to[size] = from[size];
    return destination;
}

void *memset(void *destination, int byte, size_t size)
{
    char *to = destination, *end = to + size;
    if (size >= 2 * WORD) {
        Word pattern = repeated(byte);
        if (CAN_LOAD((Word)to | (Word)end)) {
            AT(to, 0) = AT(end, -1) = pattern;
            to = (char *)((Word)to + WORD & -WORD);
            end = (char *)((Word)end & -WORD);
        }
        while (!IS_ALIGNED(to))
            *to++ = byte;
        for (; end - to >= 4 * WORD; to += 4 * WORD)
            AT(to, 0) = AT(to, 1) = AT(to, 2) = AT(to, 3) = pattern;
        for (; end - to >= WORD; to += WORD)
            AT(to, 0) = pattern;
    }
    while (to != end)
        *to++ = byte;
    return destination;
}

size_t strlen(const char *text)
{
    const char *end = text;
    for (; !IS_ALIGNED(end); end++)
        if (!*end)
            return end - text;
    while (!has_zero(AT(end, 0)))
        end += WORD;
    while (*end)
        end++;
    return end - text;
}

void *memchr(const void *memory, int byte, size_t size)
{
    const unsigned char *at = memory;
    for (; size && !IS_ALIGNED(at); size--, at++)
        if (*at == (unsigned char)byte)
            return (void *)at;
    for (Word pattern = repeated(byte); size >= WORD && !has_zero(AT(at, 0) ^ pattern); at += WORD)
        size -= WORD;
    for (; size; size--, at++)
        if (*at == (unsigned char)byte)
            return (void *)at;
    return NULL;
}
