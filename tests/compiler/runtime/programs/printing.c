/* The printf family. */
#include "seeded.h"
#include <errno.h>
#include <inttypes.h>

static const char *format_for(const char *size, const char *letters)
{
    static char format[40];
    char *at = format;
    *at++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (!below(4))
            *at++ = *flag;
    if (below(2))
        at += sprintf(at, "%u", 1 + below(30));
    if (below(3))
        at += sprintf(at, ".%u", below(below(8) ? 20 : 400));
    sprintf(at, "%s%c|", size, letters[below(strlen(letters))]);
    fputs(format, stdout);
    return format;
}

static double some_double(void)
{
    double whole = (int)below(20000) - 10000;
    switch (below(4)) {
    case 0: return whole / (1 << below(12));
    case 1: return whole / 1000;
    case 2: return from_bits((1000ull + below(60)) << 52 | patterned() >> 12);
    }
    return from_bits(patterned());
}

int main(int argc, char **argv)
{
    for (int round = ROUNDS(800); round--;) {
        const char *format = format_for("", "feEgGaAF");
        printf("%d\n", printf(format, some_double()));
        format = format_for("ll", "diuxXo");
        printf("%d\n", printf(format, patterned()));
        format = format_for(&"hh"[below(3)], "diuxXo");
        printf("%d\n", printf(format, (int)patterned()));
    }
    char small[8], *made;
    int count;
    printf("%2$s %1$*3$.*4$f %2$.1s %% %5$lld\n", 2.5, "two", -9, 2, 5ll);
    printf("[%*d|%-*d|%.*s|%.*f|%5c|%-3c|%5.1s]\n", 4, 1, 4, 2, 2, "abc", -1, 0.5, 'x', 'y', "yz");
    printf("%p %10p %s %ls %lc abc%n\n", (void *)0x1234, NULL, argv[argc], L"wide", L'w', &count);
    printf("%d %zu %td %jd %" PRIx64 " %" PRIdPTR "\n", count, sizeof small, small - &small[3],
           INTMAX_MIN, UINT64_MAX, (intptr_t)-7);
    printf("%.0f %.0f %.0f %.0e %g %g %.1100f\n", 0.5, 1.5, 2.5, 9.5, 999999.5, 1e-4, 0x1p-1074);
    printf("%d %s %d\n", snprintf(small, sizeof small, "%020d", 1), small, snprintf(NULL, 0, "%e", 1.));
    count = asprintf(&made, "%5000d", 7);
    printf("%d %s\n", count, made + 4995);
    errno = 0;
    count = fprintf(stdin, "read only");
    printf("%d %s\n", count, strerror(errno));
    fflush(stdout);
    dprintf(1, "%s\n", "to a descriptor");
}
