/* The error and gamma functions. */
#include "pairs.h"

#define TWO_OVER_ROOT_PI ((Pair){M_2_SQRTPI, 0x1.1ae3a914fed80p-56})

/* Up to 3, by the alternating series, whose cancellation pairs can afford. */
static Pair near_erf(double x)
{
    Pair square = __product(x, -x), power = PAIR(1), sum = power;
    for (int n = 1; fabs(power.high) > 0x1p-80; n++) {
        power = __over(__times(power, square), PAIR(n));
        sum = __plus(sum, __over(power, PAIR(2 * n + 1)));
    }
    return __times(__times(sum, TWO_OVER_ROOT_PI), PAIR(x));
}

/* From 3 on, by the continued fraction. */
static double far_erfc(double x)
{
    if (x > 28)
        return isinf(x) ? 0 : __out_of_range(0);
    double tail = 0;
    for (int n = 50; n; n--)
        tail = n / 2. / (x + tail);
    int power;
    Pair fraction = __times(__exponential(__product(x, -x), &power), TWO_OVER_ROOT_PI);
    return scalbn(__over(fraction, __sum(x, tail)).high, power - 1);
}

double erf(double x)
{
    if (!(fabs(x) > 0x1p-900))
        return x * M_2_SQRTPI;
    return fabs(x) < 3 ? near_erf(x).high : copysign(fabs(x) > 7 ? 1 : 1 - far_erfc(fabs(x)), x);
}

double erfc(double x)
{
    return x >= 3 ? far_erfc(x) : x > -3 ? __minus(PAIR(1), near_erf(x)).high : 1 - erf(x);
}

/* Stirling's series, once the recurrence has made the argument large. */
static Pair log_gamma_of_positive(double start)
{
    static const double terms[] = {
        -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360, 1. / 156, -3617. / 122400,
    };
    const Pair half_ln_2_pi = {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
    Pair x = PAIR(start), skipped = PAIR(1);
    for (; x.high < 16; x = __plus(x, PAIR(1)))
        skipped = __times(skipped, x);
    double small = 1 / x.high / x.high;
    Pair sum = __minus(__times(__minus(x, PAIR(0.5)), __logarithm(x)), x);
    sum = __plus(sum, __over(__over(__sum(1, 12 * small * SERIES(small, terms)), PAIR(12)), x));
    return __minus(__plus(sum, half_ln_2_pi), __logarithm(skipped));
}

/* Of the absolute value. For a negative x, gamma(x) gamma(-x) is -pi / (x sin(pi x)). */
static Pair log_gamma(double x, double *sign)
{
    *sign = x < 0 && fmod(floor(x), 2) ? -1 : 1;
    if (fabs(x) < 0x1p-70)
        return __minus(PAIR(0), __logarithm(PAIR(fabs(x))));
    if (x > 0)
        return log_gamma_of_positive(x);
    double half_turns = 2 * fabs(x - round(x));
    int quadrant = half_turns > 0.5;
    Pair sine = __sine(__times(PAIR(half_turns - quadrant), HALF_PI), quadrant);
    Pair ratio = __over(TIMES(HALF_PI, 2), __times(sine, PAIR(-x)));
    return __minus(__logarithm(ratio), log_gamma_of_positive(-x));
}

/* ln gamma(2 + x), where Stirling's would cancel. The nth term is (zeta(n) - 1) (-x)^n / n. */
static Pair log_gamma_near_two(double x)
{
    static const double terms[] = {
        0.3224670334241132, -0.0673523010531981, 0.020580808427784546,
        -0.007385551028673986, 0.0028905103307415234, -0.001192753911703261,
        0.0005096695247430425, -0.00022315475845357939, 9.945751278180853e-05,
        -4.492623673813314e-05, 2.050721277567069e-05, -9.439488275268397e-06,
    };
    const Pair slope = {0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58}; /* 1 less Euler's constant. */
    return __times(PAIR(x), __plus(slope, PAIR(x * SERIES(x, terms))));
}

double lgamma(double x)
{
    double sign;
    if (!isfinite(x))
        return x * x;
    if (x <= 0 && x == trunc(x))
        return __out_of_range(HUGE_VAL);
    if (x > 0x1p900)
        return scalbn(x * 0x1p-100 * (log(x) - 1), 100);
    if (fabs(x - 1) < 0.0625)
        return __minus(log_gamma_near_two(x - 1), __logarithm(PAIR(x))).high;
    return fabs(x - 2) < 0.0625 ? log_gamma_near_two(x - 2).high : log_gamma(x, &sign).high;
}

double tgamma(double x)
{
    if (x == 0)
        return __out_of_range(1 / x);
    if (x < 0 && x == trunc(x))
        return __undefined();
    if (!(x < 200))
        return isfinite(x) ? __out_of_range(HUGE_VAL) : x;
    double sign;
    int power;
    double fraction = __exponential(log_gamma(x, &sign), &power).high;
    return scalbn(sign * fraction, power);
}
