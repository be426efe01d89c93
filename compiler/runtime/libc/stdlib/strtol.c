/* Integers from text. */
#include "../internal.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

typedef unsigned long long Long;

static Long parse(const char *text, char **end, unsigned base, Long largest, int is_signed)
{
    const char *at = text;
    if (end)
        *end = (char *)text;
    if (base == 1 || base > 36)
        return !__fail(EINVAL);
    while (is_space(*at))
        at++;
    int is_negative = *at == '-', is_too_large = 0;
    at += is_negative || *at == '+';
    if ((!base || base == 16) && at[0] == '0' && (at[1] | 32) == 'x' && digit_value(at[2]) < 16) {
        at += 2;
        base = 16;
    } else if (!base) {
        base = *at == '0' ? 8 : 10;
    }
    Long value = 0, limit = largest + (is_signed && is_negative);
    for (unsigned digit; (digit = digit_value(*at)) < base; at++) {
        is_too_large |= value >> 58 && value > (-1ull - digit) / base;
        value = value * base + digit;
        if (end)
            *end = (char *)at + 1;
    }
    if (!is_too_large && value <= limit)
        return is_negative ? -value : value;
    errno = ERANGE;
    return is_signed && is_negative ? -limit : limit;
}

#define PARSER(Type, name, largest, is_signed) \
    Type name(const char *text, char **end, int base) \
    { \
        return parse(text, end, base, largest, is_signed); \
    }

PARSER(long, strtol, LONG_MAX, 1)
PARSER(long long, strtoll, LLONG_MAX, 1)
PARSER(intmax_t, strtoimax, INTMAX_MAX, 1)
PARSER(unsigned long, strtoul, ULONG_MAX, 0)
PARSER(unsigned long long, strtoull, ULLONG_MAX, 0)
PARSER(uintmax_t, strtoumax, UINTMAX_MAX, 0)

int atoi(const char *text) { return parse(text, NULL, 10, LONG_MAX, 1); }
long atol(const char *text) { return parse(text, NULL, 10, LONG_MAX, 1); }
long long atoll(const char *text) { return parse(text, NULL, 10, LLONG_MAX, 1); }
