/* x87's remainders, on operands that a double cannot hold. The status counts the wrong ones. */

#define REMAINDER(name, instruction) \
    static long double name(long double x, long double y) \
    { \
        do \
            __asm__("fldt %2; fldt %0; " instruction "; fnstsw; fstpt %0; fstp %%st(0)" \
                    : "+m"(x), "=&a"(status) : "m"(y)); \
        while (status & 0x400); \
        return x; \
    }

static unsigned short status;
REMAINDER(towards_zero, "fprem")
REMAINDER(to_nearest, "fprem1")

int main(void)
{
    int wrong = towards_zero(1e300, 7) != 1;
    wrong += towards_zero(-1e30L, 7) != -3;
    wrong += towards_zero(0x1p16000L, 3) != 1;
    wrong += towards_zero(1 + 0x1p-63L, 1) != 0x1p-63L;
    wrong += towards_zero(0x7p-16445L, 0x4p-16445L) != 0x3p-16445L;
    wrong += to_nearest(0x1.fp16383L, __builtin_infl()) != 0x1.fp16383L;
    wrong += to_nearest(0x1p101L, 3) != -1;
    wrong += to_nearest(5, 2) != 1 || (status & 0x4700) != 0x4000;
    wrong += to_nearest(7, 2) != -1 || (status & 0x4700) != 0x100;
    wrong += !__builtin_signbit(towards_zero(-4, 2));
    return wrong + !__builtin_isnan(towards_zero(1, 0));
}
