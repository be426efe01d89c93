/* Arithmetic on pairs of doubles. */
#include "pairs.h"

Pair __sum(double a, double b)
{
    double sum = a + b, from_b = sum - a;
    return (Pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Halves of 26 bits multiply without rounding. */
Pair __product(double a, double b)
{
    double a_wide = a * 0x1.0000002p27, a_high = a_wide - (a_wide - a), a_low = a - a_high;
    double b_wide = b * 0x1.0000002p27, b_high = b_wide - (b_wide - b), b_low = b - b_high;
    double product = a * b;
    double lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    return (Pair){product, lost};
}

Pair __plus(Pair a, Pair b)
{
    Pair sum = __sum(a.high, b.high);
    return __sum(sum.high, sum.low + (a.low + b.low));
}

Pair __minus(Pair a, Pair b) { return __plus(a, TIMES(b, -1)); }

Pair __times(Pair a, Pair b)
{
    Pair product = __product(a.high, b.high);
    return __sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Pair __over(Pair a, Pair b)
{
    double guess = a.high / b.high;
    Pair back = __product(guess, b.high);
    return __sum(guess, (a.high - back.high - back.low + a.low - guess * b.low) / b.high);
}

Pair __root(Pair a)
{
    double guess = sqrt(a.high);
    Pair back = __product(guess, guess);
    return guess ? __sum(guess, (a.high - back.high - back.low + a.low) / (2 * guess)) : a;
}

double __series(double x, const double *coefficients, int count)
{
    double sum = coefficients[--count];
    while (count--)
        sum = sum * x + coefficients[count];
    return sum;
}
