/* Multiplying and adding with one rounding. */
#include <math.h>

#ifdef __riscv
typedef long double Quad;
#else
typedef _Float128 Quad;
#endif

/* The product is exact in binary128. An inexact sum is made odd, so that it never looks like a tie
   when it is rounded again. */
static Quad fused(Quad x, Quad y, Quad term)
{
    Quad product = x * y;
    union { Quad value; struct { unsigned long long low, high; }; } sum = {product + term};
    Quad from_term = sum.value - product;
    Quad lost = (product - (sum.value - from_term)) + (term - from_term);
    if (lost == lost && lost != 0) {
        if ((lost < 0) != (sum.value < 0) && !sum.low--)
            sum.high--;
        sum.low |= 1;
    }
    return sum.value;
}

double fma(double x, double y, double term) { return fused(x, y, term); }
float fmaf(float x, float y, float term) { return fused(x, y, term); }
