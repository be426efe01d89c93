/* Uses much of picolibc, and data of every kind that relaxation treats differently. */
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern void absent(void) __attribute__((weak));

int counter = 3;
long long wide = 0x100000002;
short table[1500];
_Thread_local int own = 40;
static jmp_buf again;

static int ascending(const void *a, const void *b) { return *(short *)a - *(short *)b; }

__attribute__((constructor)) static void early(void) { counter++; }

__attribute__((noinline, aligned(64))) static const char *name(int n)
{
    switch (n) {
    case 0: return "none";
    case 1: own++; return "one";
    case 2: wide += 1; return "two";
    case 3: longjmp(again, 1);
    case 4: own += 2; return "four";
    default: return strerror(n);
    }
}

int main(void)
{
    for (int i = 0; i < 1500; i++)
        table[i] = i * 7 % 1500;
    qsort(table, 1500, sizeof *table, ascending);
    if (absent)
        absent();
    if (!setjmp(again))
        name(counter - 1);
    char *text = malloc(40);
    snprintf(text, 40, "%s %.3f", name(counter), sin(counter) + pow(2, counter));
    strtol("99999999999999999999", NULL, 10);
    printf("%s %d %d %x %d %d\n", text, table[1499], own, (int)(wide >> 31), errno == ERANGE,
           (int)((size_t)name % 64));
    exit(0);
}
