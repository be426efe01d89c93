/* The decimal half of real.h: long multiplication and division by powers of two. */
#include "real.h"
#include <string.h>

static void trim(Decimal *number)
{
    for (; number->count > MOST_DIGITS; number->count--)
        number->is_inexact |= number->digits[number->count - 1];
    while (number->count && !number->digits[number->count - 1])
        number->count--;
}

static unsigned tenth_of(unsigned x)
{
#if defined __riscv && !defined __riscv_div
    /* Four fifths is 0.11001100... in binary. The sum may fall one short. */
    unsigned sum = (x >> 1) + (x >> 2);
    sum += sum >> 4;
    sum += sum >> 8;
    sum = (sum + (sum >> 16)) >> 3;
    return sum + (x - (sum << 3) - (sum << 1) > 9);
#else
    return x / 10;
#endif
}

/* `carry` is added at the last digit. */
static void shift_left(Decimal *number, int shift, unsigned carry)
{
    enum { ROOM = 9 };
    unsigned char *end = number->digits + number->count + ROOM, *to = end;
    for (int from = number->count; from || carry;) {
        if (from)
            carry += (unsigned)number->digits[--from] << shift;
        unsigned tens = tenth_of(carry);
        *--to = carry - (tens << 3) - (tens << 1);
        carry = tens;
    }
    number->point += end - to - number->count;
    number->count = end - to;
    memmove(number->digits, to, number->count);
}

static void shift_right(Decimal *number, int shift)
{
    unsigned rest = 0;
    int from = 0, to = 0;
    for (; (from < number->count || rest) && to < MOST_DIGITS; from++) {
        rest = (rest << 3) + (rest << 1) + (from < number->count ? number->digits[from] : 0);
        if (to || rest >> shift)
            number->digits[to++] = rest >> shift;
        else
            number->point--;
        rest &= (1u << shift) - 1;
    }
    number->is_inexact |= rest != 0;
    number->count = to;
}

void __scale_decimal(Decimal *number, int power)
{
    while (power && number->count) {
        int step = power > LONGEST_SHIFT || power < -LONGEST_SHIFT ? LONGEST_SHIFT
                                                                   : power < 0 ? -power : power;
        if (power > 0)
            shift_left(number, step, 0);
        else
            shift_right(number, step);
        power += power > 0 ? -step : step;
        trim(number);
    }
}

void __decimal_of(Decimal *number, const Real *real)
{
    number->count = number->point = number->is_inexact = 0;
    for (int half = 7; half >= 0; half--)
        shift_left(number, 16, real->words[half >> 1] >> (half & 1) * 16 & 0xffff);
    trim(number);
    __scale_decimal(number, real->exponent);
}

void __round_decimal(Decimal *number, int count)
{
    if (count >= number->count)
        return;
    unsigned char *digits = number->digits;
    int breaks_tie = count + 1 < number->count || (count > 0 && digits[count - 1] & 1);
    int goes_up = count >= 0 && digits[count] + breaks_tie > 5;
    number->count = count < 0 ? 0 : count;
    if (goes_up) {
        while (number->count && digits[number->count - 1] == 9)
            number->count--;
        if (!number->count) {
            digits[number->count++] = 0;
            number->point++;
        }
        digits[number->count - 1]++;
    }
    trim(number);
}
