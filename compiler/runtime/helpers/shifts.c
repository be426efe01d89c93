/* Shifts of two-word integers. */
#include "words.h"

Double DOUBLE_NAME(ashl, 3)(Double value, int count)
{
    Halves x = {value};
    if (count >= WORD_BITS) {
        x.high = x.low << (count - WORD_BITS);
        x.low = 0;
    } else if (count) {
        x.high = x.high << count | x.low >> (WORD_BITS - count);
        x.low <<= count;
    }
    return x.whole;
}

Double DOUBLE_NAME(lshr, 3)(Double value, int count)
{
    Halves x = {value};
    if (count >= WORD_BITS) {
        x.low = x.high >> (count - WORD_BITS);
        x.high = 0;
    } else if (count) {
        x.low = x.low >> count | x.high << (WORD_BITS - count);
        x.high >>= count;
    }
    return x.whole;
}

SignedDouble DOUBLE_NAME(ashr, 3)(SignedDouble value, int count)
{
    return value < 0 ? ~DOUBLE_NAME(lshr, 3)(~value, count) : DOUBLE_NAME(lshr, 3)(value, count);
}
