/* The binary half of real.h. */
#include "real.h"
#include <errno.h>
#include <string.h>

const Format __float_format = {24, 8, 0}, __double_format = {53, 11, 0};
const Format __long_double_format = {__LDBL_MANT_DIG__, 15, __LDBL_MANT_DIG__ == 64};

static int fraction_bits(const Format *f) { return f->precision - !f->shows_leading_bit; }
static size_t size_of(const Format *f) { return (fraction_bits(f) + f->exponent_bits + 1) / 8; }
static unsigned top_field(const Format *f) { return (1u << f->exponent_bits) - 1; }
/* Of the lowest bit of the smallest numbers. */
static int least_exponent(const Format *f) { return 2 - (int)top_field(f) / 2 - f->precision; }
static void set_bit(Real *real, unsigned bit) { real->words[bit / 32] |= 1u << bit % 32; }
static void clear_bit(Real *real, unsigned bit) { real->words[bit / 32] &= ~(1u << bit % 32); }

int __bit_length(const Real *real)
{
    for (int i = 3; i >= 0; i--)
        if (real->words[i])
            return 32 * i + 32 - __builtin_clz(real->words[i]);
    return 0;
}

void __append_bits(Real *real, int count, unsigned bits)
{
    for (int i = 3; i > 0; i--)
        real->words[i] = real->words[i] << count | real->words[i - 1] >> (32 - count);
    real->words[0] = real->words[0] << count | bits;
    real->exponent -= count;
}

int __drop_bits(Real *real, int count, int is_inexact)
{
    unsigned *words = real->words, half = 0;
    real->exponent += count;
    for (count = count < 130 ? count : 130; count > 0; count -= 31) {
        int step = count < 31 ? count : 31;
        is_inexact |= half || words[0] & ((1u << (step - 1)) - 1);
        half = words[0] >> (step - 1) & 1;
        for (int i = 0; i < 4; i++)
            words[i] = words[i] >> step | (i < 3 ? words[i + 1] << (32 - step) : 0);
    }
    if (half && (is_inexact || words[0] & 1))
        for (int i = 0; i < 4 && !++words[i]; i++) {}
    return half || is_inexact;
}

Real __unpack_real(const Format *format, const void *value)
{
    Real real = {FINITE};
    memcpy(real.words, value, size_of(format));
    unsigned place = fraction_bits(format), *last = &real.words[place / 32];
    unsigned head = *last >> place % 32, field = head & top_field(format);
    *last &= (1u << place % 32) - 1;
    real.is_negative = head >> format->exponent_bits;
    real.exponent = least_exponent(format) + (field ? (int)field - 1 : 0);
    if (field == top_field(format)) {
        clear_bit(&real, format->precision - 1);
        real.kind = __bit_length(&real) ? NOT_A_NUMBER : INFINITE;
    } else if (field) {
        set_bit(&real, format->precision - 1);
    }
    return real;
}

/* Leaves the format's bits in the words, and gives the exponent field. */
static unsigned fit(const Format *format, Real *real, int is_inexact)
{
    int least = least_exponent(format), precision = format->precision;
    if (!__bit_length(real))
        return 0;
    while (__bit_length(real) <= precision)
        __append_bits(real, 1, 0);
    int excess = __bit_length(real) - precision;
    if (real->exponent + excess < least)
        excess = least - real->exponent;
    is_inexact = __drop_bits(real, excess, is_inexact);
    if (__bit_length(real) > precision)
        __drop_bits(real, 1, 0);
    unsigned field = __bit_length(real) < precision ? 0 : real->exponent - least + 1;
    if (field >= top_field(format))
        *real = (Real){INFINITE, real->is_negative};
    if (real->kind == INFINITE || (!field && is_inexact))
        errno = ERANGE;
    return field;
}

void __pack_real(const Format *format, Real real, int is_inexact, void *value)
{
    unsigned field = real.kind == FINITE ? fit(format, &real, is_inexact) : 0;
    if (real.kind != FINITE) {
        field = top_field(format);
        set_bit(&real, format->precision - 1);
    }
    if (real.kind == NOT_A_NUMBER)
        set_bit(&real, format->precision - 2);
    if (!format->shows_leading_bit)
        clear_bit(&real, format->precision - 1);
    unsigned place = fraction_bits(format);
    real.words[place / 32] |= (real.is_negative << format->exponent_bits | field) << place % 32;
    memcpy(value, real.words, size_of(format));
}
