/* Type-generic mathematics, for the real types. */
#ifndef _TGMATH_H
#define _TGMATH_H

#include <math.h>

/* A value of the type that an argument counts as: an integer is a double. */
#define __tg_as(x) _Generic((x), float: 0.0f, long double: 0.0L, default: 0.0)
#define __tg(name, model) \
    _Generic((model), float: __builtin_##name##f, long double: __builtin_##name##l, \
             default: __builtin_##name)
#define __tg_of_two(name, x, y) __tg(name, __tg_as(x) + __tg_as(y))

#define acos(x) __tg(acos, x)(x)
#define asin(x) __tg(asin, x)(x)
#define atan(x) __tg(atan, x)(x)
#define acosh(x) __tg(acosh, x)(x)
#define asinh(x) __tg(asinh, x)(x)
#define atanh(x) __tg(atanh, x)(x)
#define cos(x) __tg(cos, x)(x)
#define sin(x) __tg(sin, x)(x)
#define tan(x) __tg(tan, x)(x)
#define cosh(x) __tg(cosh, x)(x)
#define sinh(x) __tg(sinh, x)(x)
#define tanh(x) __tg(tanh, x)(x)
#define exp(x) __tg(exp, x)(x)
#define exp2(x) __tg(exp2, x)(x)
#define expm1(x) __tg(expm1, x)(x)
#define log(x) __tg(log, x)(x)
#define log10(x) __tg(log10, x)(x)
#define log1p(x) __tg(log1p, x)(x)
#define log2(x) __tg(log2, x)(x)
#define logb(x) __tg(logb, x)(x)
#define ilogb(x) __tg(ilogb, x)(x)
#define cbrt(x) __tg(cbrt, x)(x)
#define fabs(x) __tg(fabs, x)(x)
#define sqrt(x) __tg(sqrt, x)(x)
#define erf(x) __tg(erf, x)(x)
#define erfc(x) __tg(erfc, x)(x)
#define lgamma(x) __tg(lgamma, x)(x)
#define tgamma(x) __tg(tgamma, x)(x)
#define ceil(x) __tg(ceil, x)(x)
#define floor(x) __tg(floor, x)(x)
#define nearbyint(x) __tg(nearbyint, x)(x)
#define rint(x) __tg(rint, x)(x)
#define lrint(x) __tg(lrint, x)(x)
#define llrint(x) __tg(llrint, x)(x)
#define round(x) __tg(round, x)(x)
#define lround(x) __tg(lround, x)(x)
#define llround(x) __tg(llround, x)(x)
#define trunc(x) __tg(trunc, x)(x)

#define frexp(x, y) __tg(frexp, x)(x, y)
#define ldexp(x, y) __tg(ldexp, x)(x, y)
#define scalbn(x, y) __tg(scalbn, x)(x, y)
#define scalbln(x, y) __tg(scalbln, x)(x, y)
#define nexttoward(x, y) __tg(nexttoward, x)(x, y)

#define atan2(x, y) __tg_of_two(atan2, x, y)(x, y)
#define copysign(x, y) __tg_of_two(copysign, x, y)(x, y)
#define fdim(x, y) __tg_of_two(fdim, x, y)(x, y)
#define fmax(x, y) __tg_of_two(fmax, x, y)(x, y)
#define fmin(x, y) __tg_of_two(fmin, x, y)(x, y)
#define fmod(x, y) __tg_of_two(fmod, x, y)(x, y)
#define hypot(x, y) __tg_of_two(hypot, x, y)(x, y)
#define nextafter(x, y) __tg_of_two(nextafter, x, y)(x, y)
#define pow(x, y) __tg_of_two(pow, x, y)(x, y)
#define remainder(x, y) __tg_of_two(remainder, x, y)(x, y)
#define remquo(x, y, quotient) __tg_of_two(remquo, x, y)(x, y, quotient)
#define fma(x, y, z) __tg_of_two(fma, x, __tg_as(y) + __tg_as(z))(x, y, z)

#endif
