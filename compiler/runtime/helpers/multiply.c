/* Multiplication for RISC-V without the M extension. */
#ifdef __riscv
#include "words.h"

Word __mulsi3(Word a, Word b)
{
    Word product = 0, few = a < b ? a : b, many = a < b ? b : a;
    for (; few; few >>= 1, many <<= 1)
        if (few & 1)
            product += many;
    return product;
}

Double __muldi3(Double a, Double b)
{
    Halves x = {a}, y = {b}, product = {0};
    product.high = __mulsi3(x.low, y.high) + __mulsi3(x.high, y.low);
    Word low = x.low, high = 0;
    for (Word bits = y.low; bits; bits >>= 1) {
        if (bits & 1) {
            product.low += low;
            product.high += high + (product.low < low);
        }
        high = high << 1 | low >> 31;
        low <<= 1;
    }
    return product.whole;
}
#endif
