/* Floating-point numbers from text, correctly rounded however long the text is. */
#include "real.h"
#include <stdlib.h>
#include <string.h>

/* Past these a number is certainly zero or infinite, and sums of them fit an int. */
enum { FAR_POINT = 5000, FAR_EXPONENT = 1 << 29 };

static int starts_with(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if ((*text | 32) != *word)
            return 0;
    return 1;
}

static int starts_number(const char *at, unsigned base)
{
    return digit_value(at[*at == '.']) < base;
}

static const char *read_exponent(const char *at, char letter, int *exponent)
{
    if ((*at | 32) != letter)
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    int value = 0;
    for (; is_digit(*digit); digit++)
        value = value < FAR_EXPONENT / 10 ? value * 10 + *digit - '0' : FAR_EXPONENT;
    *exponent += at[1] == '-' ? -value : value;
    return digit;
}

static const char *read_hexadecimal(const char *at, Real *real, int *is_inexact)
{
    for (int has_point = 0; digit_value(*at) < 16 || (*at == '.' && !has_point++); at++) {
        if (*at == '.')
            continue;
        if (real->words[3] >> 28)
            *is_inexact |= *at != '0';
        else
            __append_bits(real, 4, digit_value(*at));
        real->exponent += has_point ? 0 : 4;
    }
    return read_exponent(at, 'p', &real->exponent);
}

static const char *read_decimal(const char *at, Decimal *number)
{
    number->count = number->point = number->is_inexact = 0;
    for (int has_point = 0; is_digit(*at) || (*at == '.' && !has_point++); at++) {
        if (*at == '.')
            continue;
        if (*at == '0' && !number->count) {
            number->point -= has_point;
            continue;
        }
        number->point += !has_point;
        if (number->count < MOST_DIGITS)
            number->digits[number->count++] = *at - '0';
        else
            number->is_inexact |= *at != '0';
    }
    return read_exponent(at, 'e', &number->point);
}

/* Removes what stands before the point, which must fit a word. */
static unsigned take_whole_part(Decimal *number)
{
    unsigned whole = 0;
    int taken = 0;
    for (; number->point > 0; number->point--)
        whole = whole * 10 + (taken < number->count ? number->digits[taken++] : 0);
    for (; taken < number->count && !number->digits[taken]; taken++)
        number->point--;
    memmove(number->digits, number->digits + taken, number->count -= taken);
    return whole;
}

/* Gives a few more bits than the format holds, and tells whether others follow. */
static int to_binary(Decimal *number, int precision, Real *real)
{
    if (!number->count)
        return 0;
    if (number->point > FAR_POINT || number->point < -FAR_POINT) {
        real->words[0] = 1;
        real->exponent = number->point > 0 ? FAR_EXPONENT : -FAR_EXPONENT;
        return 1;
    }
    while (number->point > 9 || number->point < -2) {
        int power = -3 * number->point;
        __scale_decimal(number, power);
        real->exponent -= power;
    }
    real->words[0] = take_whole_part(number);
    for (int wanted; (wanted = precision + 2 - __bit_length(real)) > 0;) {
        int step = wanted < LONGEST_SHIFT ? wanted : LONGEST_SHIFT;
        __scale_decimal(number, step);
        __append_bits(real, step, take_whole_part(number));
    }
    return number->count || number->is_inexact;
}

static const char *after_payload(const char *at)
{
    const char *end = at + 1;
    if (*at != '(')
        return at;
    while (digit_value(*end) < 36 || *end == '_')
        end++;
    return *end == ')' ? end + 1 : at;
}

static void parse(const char *text, char **end, const Format *format, void *value)
{
    const char *at = text;
    while (is_space(*at))
        at++;
    Real real = {FINITE, *at == '-'};
    int is_inexact = 0;
    at += *at == '-' || *at == '+';
    if (starts_with(at, "inf")) {
        real.kind = INFINITE;
        at += starts_with(at, "infinity") ? 8 : 3;
    } else if (starts_with(at, "nan")) {
        real.kind = NOT_A_NUMBER;
        at = after_payload(at + 3);
    } else if (at[0] == '0' && (at[1] | 32) == 'x' && starts_number(at + 2, 16)) {
        at = read_hexadecimal(at + 2, &real, &is_inexact);
    } else if (starts_number(at, 10)) {
        Decimal number;
        at = read_decimal(at, &number);
        is_inexact = to_binary(&number, format->precision, &real);
    } else {
        at = text;
        real.is_negative = 0;
    }
    if (end)
        *end = (char *)at;
    __pack_real(format, real, is_inexact, value);
}

#define PARSER(Type, name, format) \
    Type name(const char *text, char **end) \
    { \
        Type value; \
        parse(text, end, &format, &value); \
        return value; \
    }

PARSER(float, strtof, __float_format)
PARSER(double, strtod, __double_format)
PARSER(long double, strtold, __long_double_format)

double atof(const char *text) { return strtod(text, NULL); }
