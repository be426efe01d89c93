/* Mathematical functions. */
#ifndef _MATH_H
#define _MATH_H
#include <bits/common.h>

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN FP_ILOGB0
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

#ifdef __WITH_POSIX
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401
#endif

typedef float float_t;
typedef double double_t;

double fabs(double), floor(double), ceil(double), trunc(double), round(double), rint(double);
double nearbyint(double), logb(double), sqrt(double), cbrt(double), exp(double), exp2(double);
double expm1(double), log(double), log2(double), log10(double), log1p(double), sin(double);
double cos(double), tan(double), asin(double), acos(double), atan(double), sinh(double);
double cosh(double), tanh(double), asinh(double), acosh(double), atanh(double), erf(double);
double erfc(double), tgamma(double), lgamma(double), copysign(double, double);
double fmin(double, double), fmax(double, double), fdim(double, double), fmod(double, double);
double remainder(double, double), nextafter(double, double), hypot(double, double);
double pow(double, double), atan2(double, double), frexp(double, int *), ldexp(double, int);
double scalbn(double, int), modf(double, double *), nan(const char *);
int ilogb(double);
long lround(double), lrint(double);
long long llround(double), llrint(double);

float fabsf(float), floorf(float), ceilf(float), truncf(float), roundf(float), rintf(float);
float nearbyintf(float), logbf(float), sqrtf(float), cbrtf(float), expf(float), exp2f(float);
float expm1f(float), logf(float), log2f(float), log10f(float), log1pf(float), sinf(float);
float cosf(float), tanf(float), asinf(float), acosf(float), atanf(float), sinhf(float);
float coshf(float), tanhf(float), asinhf(float), acoshf(float), atanhf(float), erff(float);
float erfcf(float), tgammaf(float), lgammaf(float), copysignf(float, float), fminf(float, float);
float fmaxf(float, float), fdimf(float, float), fmodf(float, float), remainderf(float, float);
float nextafterf(float, float), hypotf(float, float), powf(float, float), atan2f(float, float);
float frexpf(float, int *), ldexpf(float, int), scalbnf(float, int), modff(float, float *);
float nanf(const char *);
int ilogbf(float);
long lroundf(float), lrintf(float);
long long llroundf(float), llrintf(float);

void sincos(double, double *, double *), sincosf(float, float *, float *);
double fma(double, double, double);
float fmaf(float, float, float);

long double fabsl(long double), sqrtl(long double), floorl(long double), ceill(long double);
long double truncl(long double), roundl(long double), rintl(long double);
long double copysignl(long double, long double), fmodl(long double, long double);
long double fminl(long double, long double), fmaxl(long double, long double);
long double modfl(long double, long double *);
long double frexpl(long double, int *), ldexpl(long double, int), scalbnl(long double, int);
#endif
