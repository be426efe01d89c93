/* printf's conversions of floating point. Every digit is exact. */
#include "format.h"
#include <string.h>

/* What is printed: `before` digits from the one at `first`, the point, and `after` more. */
typedef struct {
    char prefix[4], suffix[12];
    int first, before, after;
} Shape;

static void set_suffix(Shape *shape, char letter, int exponent, int least_digits)
{
    char digits[8] = "0000000", *end = digits + 7;
    char *start = __digits(end, exponent < 0 ? -exponent : exponent, 'd');
    if (start > end - least_digits)
        start = end - least_digits;
    shape->suffix[0] = letter;
    shape->suffix[1] = exponent < 0 ? '-' : '+';
    memcpy(shape->suffix + 2, start, end - start);
}

/* Digits that the number does not hold are zeros. */
static void emit_digits(Sink *sink, const Decimal *number, int from, int count)
{
    int zeros = from >= 0 ? 0 : -from < count ? -from : count;
    __repeat(sink, '0', zeros);
    from += zeros;
    count -= zeros;
    int held = number->count - from < count ? number->count - from : count;
    if (held > 0)
        __emit(sink, (const char *)number->digits + from, held);
    __repeat(sink, '0', held > 0 ? count - held : count);
}

static void emit_number(Sink *sink, const Conversion *how, Decimal *number, const Shape *shape)
{
    size_t has_point = shape->after || how->flags & ALTERNATE, suffix = strlen(shape->suffix);
    for (int i = 0; i < number->count; i++)
        number->digits[i] += number->digits[i] < 10 ? '0' : 'A' - 10 + (how->letter & 32);
    size_t length = shape->before + has_point + shape->after + suffix;
    ssize_t padding = __open_field(sink, how, shape->prefix, length);
    emit_digits(sink, number, shape->first, shape->before);
    __emit(sink, ".", has_point);
    emit_digits(sink, number, shape->first + shape->before, shape->after);
    __emit(sink, shape->suffix, suffix);
    __repeat(sink, ' ', padding);
}

/* As in glibc, the first digit holds what the fraction's whole digits leave over. */
static void shape_hexadecimal(const Conversion *how, int bits, Real *real, Decimal *number,
                              Shape *shape)
{
    int count = (bits - 1) / 4, exponent = __bit_length(real) ? real->exponent + 4 * count : 0;
    if (how->precision >= 0 && how->precision < count) {
        __drop_bits(real, 4 * (count - how->precision), 0);
        count = how->precision;
        if (__bit_length(real) > 4 * count + 4) {
            __drop_bits(real, 4, 0);
            exponent += 4;
        }
    }
    number->count = 1;
    for (int i = 0, place = count; place >= 0; i++, place--)
        if ((number->digits[i] = real->words[place / 8] >> place % 8 * 4 & 15))
            number->count = i + 1;
    shape->after = how->precision < 0 ? number->count - 1 : how->precision;
    memcpy(shape->prefix + strlen(shape->prefix), how->letter == 'a' ? "0x" : "0X", 2);
    set_suffix(shape, how->letter + 'p' - 'a', exponent, 1);
}

static void shape_decimal(const Conversion *how, Decimal *number, Shape *shape)
{
    int style = how->letter | 32, precision = how->precision < 0 ? 6 : how->precision;
    if (style == 'g' && precision)
        precision--;
    if (precision < 2 * MOST_DIGITS)
        __round_decimal(number, precision + (style == 'f' ? number->point : 1));
    if (!number->count)
        number->point = 1;
    int exponent = number->point - 1;
    shape->after = precision;
    if (style == 'e' || (style == 'g' && (exponent < -4 || exponent > precision))) {
        set_suffix(shape, 'E' + (how->letter & 32), exponent, 2);
    } else {
        shape->before = exponent > 0 ? exponent + 1 : 1;
        shape->first = exponent > 0 ? 0 : exponent;
        shape->after -= style == 'g' ? exponent : 0;
    }
    int held = number->count - shape->first - shape->before;
    if (style == 'g' && !(how->flags & ALTERNATE))
        shape->after = held > 0 ? held : 0;
}

void __format_real(Sink *sink, Conversion *how, const Format *format, const void *value)
{
    Real real = __unpack_real(format, value);
    char sign = real.is_negative ? '-' : how->flags & PLUS ? '+' : how->flags & SPACE ? ' ' : 0;
    Shape shape = {{sign}, "", 0, 1, 0};
    Decimal number;
    if (real.kind != FINITE) {
        how->flags &= ~(ZEROS | ALTERNATE);
        shape.before = number.count = 0;
        const char *spellings = real.kind == INFINITE ? "INFinf" : "NANnan";
        memcpy(shape.suffix, spellings + (how->letter >= 'a' ? 3 : 0), 3);
    } else if ((how->letter | 32) == 'a') {
        shape_hexadecimal(how, format->precision, &real, &number, &shape);
    } else {
        __decimal_of(&number, &real);
        shape_decimal(how, &number, &shape);
    }
    emit_number(sink, how, &number, &shape);
}
