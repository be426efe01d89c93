/* Floating-point flags and rounding. What is computed in software has no flags, and rounds to
   nearest. The numbers are the hardware's. */
#ifndef _FENV_H
#define _FENV_H
#define FE_TONEAREST 0
#ifndef __riscv
#define FE_INVALID 1
#define FE_DIVBYZERO 4
#define FE_OVERFLOW 8
#define FE_UNDERFLOW 16
#define FE_INEXACT 32
#define FE_ALL_EXCEPT 61
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00
#elif defined __riscv_flen
#define FE_INEXACT 1
#define FE_UNDERFLOW 2
#define FE_OVERFLOW 4
#define FE_DIVBYZERO 8
#define FE_INVALID 16
#define FE_ALL_EXCEPT 31
#define FE_TOWARDZERO 1
#define FE_DOWNWARD 2
#define FE_UPWARD 3
#else
#define FE_ALL_EXCEPT 0
#endif
#define FE_DFL_ENV ((const fenv_t *)-1)

typedef unsigned short fexcept_t;
typedef struct {
    int __flags, __rounding;
} fenv_t;

int feclearexcept(int), feraiseexcept(int), fetestexcept(int), fegetround(void), fesetround(int);
int fegetexceptflag(fexcept_t *, int), fesetexceptflag(const fexcept_t *, int);
int fegetenv(fenv_t *), fesetenv(const fenv_t *), feholdexcept(fenv_t *);
int feupdateenv(const fenv_t *);
#endif
