/* The functions work in pairs of doubles, whose sum holds some 100 bits, and round once at the end.
   Their series are Taylor's, cut off where the terms no longer matter. */
#pragma once
#include "../internal.h"
#include <math.h>

typedef unsigned long long Bits;
typedef union { double value; Bits bits; } Pun;
#define BITS(x) ((Pun){.value = (x)}.bits)
#define FROM_BITS(x) ((Pun){.bits = (x)}.value)
#define SIGN (1ull << 63)

typedef struct { double high, low; } Pair;
#define PAIR(x) ((Pair){x, 0})
#define TIMES(pair, power_of_two) \
    ((Pair){(pair).high * (power_of_two), (pair).low * (power_of_two)})
#define LN_2 ((Pair){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define HALF_PI ((Pair){0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54})

/* These two are exact. */
INTERNAL Pair __sum(double a, double b);
INTERNAL Pair __product(double a, double b);
INTERNAL Pair __plus(Pair a, Pair b);
INTERNAL Pair __minus(Pair a, Pair b);
INTERNAL Pair __times(Pair a, Pair b);
INTERNAL Pair __over(Pair a, Pair b);
INTERNAL Pair __root(Pair a);
/* The coefficients start with the constant. */
INTERNAL double __series(double x, const double *coefficients, int count);
#define SERIES(x, coefficients) __series(x, coefficients, COUNT(coefficients))

/* Of a positive finite number. */
INTERNAL Pair __logarithm(Pair x);
/* e to the x is the result times 2 to the `*power`. */
INTERNAL Pair __exponential(Pair x, int *power);
/* Of an angle that is at most a quarter of pi, plus so many right angles. */
INTERNAL Pair __sine(Pair angle, int quadrant);

/* Results that come with EDOM or ERANGE. */
INTERNAL double __undefined(void);
INTERNAL double __out_of_range(double result);
