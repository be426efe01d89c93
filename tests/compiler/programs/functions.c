/* Calls: prototypes, the old style, many arguments and variable ones. */
#include <stdarg.h>
#include "check.h"

typedef struct { float x; int n; } Small;
typedef struct { long long a, b, c; } Big;

static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static double old_style();
static implicit(a, b) { return a - b; }
static int counter(void) { static int count = 10; return count++; }
static void returns_void(void) { return (void)counter(); }
static int falls_off(int x) { if (x) return x; }
inline int inlined(int x) { return x + 1; }
extern int inlined(int);

static double many(char a, short b, int c, long long d, float e, double f, long double g, Small h,
                   Big i, unsigned char j, int k, long long l, float m, void *n)
{
    return a + b + c + d + e + f + g + h.x + h.n + i.c + j + k + l + m + !n;
}

static double sum_list(const char *kinds, va_list list)
{
    double sum = 0;
    for (; *kinds; kinds++)
        switch (*kinds) {
        case 'i': sum += va_arg(list, int); break;
        case 'l': sum += va_arg(list, long long); break;
        case 'd': sum += va_arg(list, double); break;
        case 'L': sum += va_arg(list, long double); break;
        case 'p': sum += *va_arg(list, char *); break;
        case 's': sum += va_arg(list, Small).x; break;
        case 'b': sum += va_arg(list, Big).b; break;
        }
    return sum;
}

static double sum(const char *kinds, ...)
{
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double first = sum_list(kinds, list), second = sum_list(kinds, copy);
    va_end(list);
    va_end(copy);
    return first == second ? first : -1;
}

int main(void)
{
    Small small = {0.5, 2};
    Big big = {1, 20, 300};
    CHECK(factorial(10) == 3628800 && implicit(5, 3) == 2 && inlined(1) == 2);
    CHECK(old_style(0x101, 1.5f, "\3") == 5.5);
    returns_void();
    falls_off(0);
    CHECK(counter() == 11 && falls_off(2) == 2);
    CHECK(many(1, -2, 3, 4, 5, 6, 7, small, big, 255, 9, 10, 11, 0) == 612.5);
    CHECK(sum("") == 0 && sum("ildLp", (char)1, 2ll, 3.f, 4.L, "\5") == 15);
    CHECK(sum("sbsisb", small, big, small, 1, small, big) == 42.5);
    CHECK(sum("dddddddddiiiiiil", 1., 1., 1., 1., 1., 1., 1., 1., 2., 1, 1, 1, 1, 1, 1, 3ll) == 19);
    return failures;
}

static double old_style(c, f, p)
    register char *p;
    float f;
    unsigned char c;
{
    return c + f + *p;
}
