/* What the drivers share. Each takes an amount of work, and prints a checksum of its results. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t seed = 1, checksum;

static inline uint32_t next_random(void) { return (seed = seed * 1664525 + 1013904223) >> 8; }

static inline void note(uint32_t number) { checksum = checksum * 31 + number; }

static inline void note_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 1 + size / 256) note(((const unsigned char *)bytes)[i]);
}

static inline void check(int truth) {
    if (!truth) abort();
}

/* Words from a vocabulary, the first ones most often, so that it compresses as prose does. */
static inline char *make_text(size_t size) {
    static char words[2048][10];
    for (int i = 0; i < 2048; i++)
        for (int n = 2 + next_random() % 7; n--;) words[i][n] = 'a' + next_random() % 26;
    char *text = malloc(size + 16), *end = text;
    while (end < text + size) {
        uint32_t limit = 1 + next_random() % 2048;
        for (const char *word = words[next_random() % limit]; *word;) *end++ = *word++;
        *end++ = next_random() % 12 ? ' ' : '\n';
    }
    return text;
}

/* Records in `format`, which takes four numbers. */
static inline char *make_records(const char *head, const char *format, int count, const char *tail) {
    char *text = malloc(count * (strlen(format) + 40) + 100), *end = text;
    end += sprintf(end, "%s", head);
    for (int i = 0; i < count; i++) end += sprintf(end, format, i, i * 7919, i % 13, i * i);
    strcpy(end, tail);
    return text;
}

static void work(int amount);

int main(int count, char **words) {
    check(count == 2);
    work(atoi(words[1]));
    printf("%08x\n", (unsigned)checksum);
}
