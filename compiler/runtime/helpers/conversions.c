/* Conversions of float and double that the target has no instruction for. */
#include "conversions.h"

#ifdef __x86_64__
INTEGER_CONVERSIONS(float, sf, __int128, ti)
INTEGER_CONVERSIONS(double, df, __int128, ti)
#else
INTEGER_CONVERSIONS(float, sf, long long, di)
INTEGER_CONVERSIONS(double, df, long long, di)
#endif
#ifdef __riscv
INTEGER_CONVERSIONS(float, sf, int, si)
INTEGER_CONVERSIONS(double, df, int, si)
WIDER_AND_NARROWER(float, sf, double, df)
#endif
