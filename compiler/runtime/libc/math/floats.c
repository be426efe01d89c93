/* The functions for float: those for double, rounded once more. */
#include "pairs.h"

static float narrowed(double x)
{
    float result = x;
    if ((isinf(result) && !isinf(x)) || (result == 0 && x != 0))
        __out_of_range(x);
    return result;
}

#define OF_ONE(name) float name##f(float x) { return narrowed(name(x)); }
#define OF_TWO(name) float name##f(float x, float y) { return narrowed(name(x, y)); }

OF_ONE(fabs) OF_ONE(floor) OF_ONE(ceil) OF_ONE(trunc) OF_ONE(round) OF_ONE(rint) OF_ONE(nearbyint)
OF_ONE(logb) OF_ONE(sqrt) OF_ONE(cbrt) OF_ONE(exp) OF_ONE(exp2) OF_ONE(expm1) OF_ONE(log)
OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p) OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin)
OF_ONE(acos) OF_ONE(atan) OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh)
OF_ONE(atanh) OF_ONE(erf) OF_ONE(erfc) OF_ONE(tgamma) OF_ONE(lgamma)
OF_TWO(copysign) OF_TWO(fmin) OF_TWO(fmax) OF_TWO(fdim) OF_TWO(fmod) OF_TWO(remainder) OF_TWO(hypot)
OF_TWO(pow) OF_TWO(atan2)

float frexpf(float x, int *exponent) { return frexp(x, exponent); }
float ldexpf(float x, int count) { return narrowed(scalbn(x, count)); }
float scalbnf(float x, int count) { return narrowed(scalbn(x, count)); }
float nanf(const char *payload) { return NAN; }
int ilogbf(float x) { return ilogb(x); }
long lroundf(float x) { return lround(x); }
long lrintf(float x) { return lrint(x); }
long long llroundf(float x) { return llround(x); }
long long llrintf(float x) { return llrint(x); }

float modff(float x, float *whole)
{
    double wide;
    *whole = trunc(x);
    return modf(x, &wide);
}

void sincosf(float x, float *sine, float *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}

float nextafterf(float x, float goal)
{
    if (x == goal || isunordered(x, goal))
        return x == x ? goal : x;
    if (x == 0)
        return goal < 0 ? -0x1p-149f : 0x1p-149f;
    union { float value; unsigned bits; } next = {x};
    next.bits += (x < goal) == (x > 0) ? 1 : -1;
    return isnormal(next.value) ? next.value : __out_of_range(next.value);
}
