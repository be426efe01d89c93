/* Floating-point flags and rounding. No exception ever traps. */
#include <fenv.h>

#ifndef __riscv
#define ROUNDING 0xc00

/* SSE's register has the x87's rounding bits three places higher. */
static unsigned sse_state(void)
{
    unsigned state;
    __asm__ volatile("stmxcsr %0" : "=m"(state));
    return state;
}

static void set_sse_state(unsigned state) { __asm__ volatile("ldmxcsr %0" : : "m"(state)); }

static int flags(void)
{
    unsigned short status;
    __asm__ volatile("fnstsw %0" : "=m"(status));
    return (status | sse_state()) & FE_ALL_EXCEPT;
}

static void set_flags(int raised)
{
    __asm__ volatile("fnclex");
    set_sse_state((sse_state() & ~63) | raised);
}

int fegetround(void) { return sse_state() >> 3 & ROUNDING; }

static void set_rounding(int mode)
{
    unsigned short control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    control = (control & ~ROUNDING) | mode;
    __asm__ volatile("fldcw %0" : : "m"(control));
    set_sse_state((sse_state() & ~(ROUNDING << 3)) | mode << 3);
}
#elif defined __riscv_flen
#define ROUNDING 3

static int flags(void)
{
    int raised;
    __asm__ volatile("frflags %0" : "=r"(raised));
    return raised;
}

int fegetround(void)
{
    int mode;
    __asm__ volatile("frrm %0" : "=r"(mode));
    return mode;
}

static void set_flags(int raised) { __asm__ volatile("fsflags %0" : : "r"(raised)); }
static void set_rounding(int mode) { __asm__ volatile("fsrm %0" : : "r"(mode)); }
#else
#define ROUNDING 0

static int flags(void) { return 0; }
int fegetround(void) { return FE_TONEAREST; }
static void set_flags(int raised) {}
static void set_rounding(int mode) {}
#endif

static int change_flags(int chosen, int raised)
{
    set_flags((flags() & ~chosen) | (raised & chosen & FE_ALL_EXCEPT));
    return 0;
}

int fetestexcept(int chosen) { return flags() & chosen; }
int feclearexcept(int chosen) { return change_flags(chosen, 0); }
int feraiseexcept(int chosen) { return change_flags(chosen, chosen); }
int fesetexceptflag(const fexcept_t *saved, int chosen) { return change_flags(chosen, *saved); }

int fegetexceptflag(fexcept_t *saved, int chosen)
{
    *saved = flags() & chosen;
    return 0;
}

int fesetround(int mode)
{
    if (mode & ~ROUNDING)
        return 1;
    set_rounding(mode);
    return 0;
}

int fegetenv(fenv_t *saved)
{
    *saved = (fenv_t){flags(), fegetround()};
    return 0;
}

int fesetenv(const fenv_t *saved)
{
    set_flags(saved == FE_DFL_ENV ? 0 : saved->__flags);
    return fesetround(saved == FE_DFL_ENV ? FE_TONEAREST : saved->__rounding);
}

int feholdexcept(fenv_t *saved) { return fegetenv(saved) | feclearexcept(FE_ALL_EXCEPT); }

int feupdateenv(const fenv_t *saved)
{
    int raised = flags();
    return fesetenv(saved) | feraiseexcept(raised);
}
