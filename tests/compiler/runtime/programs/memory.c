/* The heap, sorting, and strings. */
#include "seeded.h"
#include <ctype.h>
#include <errno.h>
#include <stdint.h>

static void churn(int rounds)
{
    static struct { unsigned char *at; size_t size; } blocks[500];
    int faults = 0;
    while (rounds--) {
        unsigned i = below(COUNT(blocks)), step = below(5);
        size_t size = 1 + below(below(200) ? below(8) ? 100 : 9000 : 3000000), alignment = 16;
        size_t kept = step == 0 ? size < blocks[i].size ? size : blocks[i].size : 0;
        for (size_t k = 0; k < blocks[i].size; k += 1 + k / 16)
            faults += blocks[i].at[k] != (i & 255);
        if (step)
            free(blocks[i].at);
        unsigned char *at = step == 0 ? realloc(blocks[i].at, size) : step == 1 ? calloc(size, 1)
                            : step == 2 ? aligned_alloc(alignment <<= below(9), size) : malloc(size);
        faults += (uintptr_t)at % alignment || (kept && at[kept - 1] != (i & 255));
        faults += step == 1 && (at[0] || at[size / 2] || at[size - 1]);
        blocks[i].at = memset(at, i, blocks[i].size = size);
    }
    volatile size_t huge = -1;
    printf("%d faults; %d %d", faults, !malloc(huge), !calloc(huge / 2, 4));
    printf(" %d %d\n", !realloc(blocks[0].at, huge - 64), errno == ENOMEM);
}

static int by_first_byte(const void *a, const void *b) { return *(signed char *)a - *(signed char *)b; }
static int sign(int value) { return (value > 0) - (value < 0); }
static int place(const void *found, const char *in) { return found ? (const char *)found - in : -1; }

static void fill(char *text, int length)
{
    for (text[length] = 0; length--;)
        text[length] = "aab,A\xe9"[below(6)];
}

static void strings(void)
{
    char a[100] = "", b[8], copy[100] = "";
    fill(a, below(40));
    fill(b, below(5));
    unsigned n = below(8), from = below(20), to = below(20);
    printf("%d %d %d %d %d %d %d %d %d %d ", sign(strcmp(a, b)), sign(strncmp(a, b, n)),
           sign(strcasecmp(a, b)), place(strstr(a, b), a), place(strchr(a, *b), a),
           place(strrchr(a, *b), a), place(strpbrk(a, b), a), (int)strspn(a, b), (int)strcspn(a, b),
           place(memmem(a, 50, b, strlen(b)), a));
    printf("%s ", strncat(strncpy(copy, a, n), b, 2));
    for (char *word = strtok(strdup(a), b); word; word = strtok(NULL, ","))
        printf("<%s>", word);
    memmove(a + to, a + from, below(60));
    memset(a + from, 'z', n * 3);
    printf(" %s ", a);
    qsort(a, strlen(a) / 3, 3, by_first_byte);
    printf("%s %d\n", a, !bsearch(b, a, strlen(a) / 3, 3, by_first_byte));
}

int main(int argc, char **argv)
{
    churn(ROUNDS(5000));
    for (int round = 0; round < 500; round++)
        strings();
    int (*tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower, isprint,
                           ispunct, isspace, isupper, isxdigit};
    for (int c = -1; c < 256; c++) {
        for (int i = 0; i < COUNT(tests); i++)
            putchar('0' + !!tests[i](c));
        printf(" %d %d\n", tolower(c), toupper(c));
    }
}
