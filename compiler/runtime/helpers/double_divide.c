/* Division of two-word integers, from the division of words. */
#include "words.h"

/* One step of long division by half words: (*rest, digit) / divisor, whose top bit is set. */
static Word next_digit(Word *rest, Word digit, Word divisor)
{
    Word top = divisor >> HALF_BITS, bottom = divisor - (top << HALF_BITS);
    Word guess = *rest / top, owed = guess * bottom;
    Word left = (*rest - guess * top) << HALF_BITS | digit;
    /* The guess is at most two too large. A sum that wraps round has covered the debt. */
    if (left < owed) {
        guess--;
        left += divisor;
        if (left >= divisor && left < owed) {
            guess--;
            left += divisor;
        }
    }
    *rest = left - owed;
    return guess;
}

/* The quotient must fit in a word. */
static Word two_by_one(Word high, Word low, Word divisor)
{
    int shift = __builtin_clzl(divisor);
    Word rest = shift ? high << shift | low >> (WORD_BITS - shift) : high;
    low <<= shift;
    divisor <<= shift;
    Word upper = next_digit(&rest, low >> HALF_BITS, divisor);
    return upper << HALF_BITS | next_digit(&rest, low << HALF_BITS >> HALF_BITS, divisor);
}

Double DOUBLE_NAME(udiv, 3)(Double a, Double b)
{
    Halves dividend = {a}, divisor = {b}, quotient = {0};
    if (divisor.high) {
        /* The divisor's leading word gives the quotient, or one more. */
        int shift = __builtin_clzl(divisor.high);
        Halves half = {a >> 1}, scaled = {b << shift};
        quotient.low = two_by_one(half.high, half.low, scaled.high) >> (WORD_BITS - 1 - shift);
        quotient.low -= quotient.low != 0;
        quotient.low += a - quotient.whole * b >= b;
    } else if (dividend.high && divisor.low) {
        quotient.high = dividend.high / divisor.low;
        quotient.low = two_by_one(dividend.high % divisor.low, dividend.low, divisor.low);
    } else {
        quotient.low = dividend.low / divisor.low;
    }
    return quotient.whole;
}

SignedDouble DOUBLE_NAME(div, 3)(SignedDouble a, SignedDouble b)
{
    Double quotient = DOUBLE_NAME(udiv, 3)(a < 0 ? -(Double)a : a, b < 0 ? -(Double)b : b);
    return (a < 0) != (b < 0) ? -quotient : quotient;
}

Double DOUBLE_NAME(udivmod, 4)(Double a, Double b, Double *remainder)
{
    Double quotient = DOUBLE_NAME(udiv, 3)(a, b);
    if (remainder)
        *remainder = a - quotient * b;
    return quotient;
}

SignedDouble DOUBLE_NAME(divmod, 4)(SignedDouble a, SignedDouble b, SignedDouble *remainder)
{
    Double quotient = DOUBLE_NAME(div, 3)(a, b);
    *remainder = a - quotient * b;
    return quotient;
}

Double DOUBLE_NAME(umod, 3)(Double a, Double b) { return a - DOUBLE_NAME(udiv, 3)(a, b) * b; }

SignedDouble DOUBLE_NAME(mod, 3)(SignedDouble a, SignedDouble b)
{
    return a - (Double)DOUBLE_NAME(div, 3)(a, b) * b;
}
