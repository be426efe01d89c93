/* Floating-point numbers taken apart, in binary and in decimal. All of it is exact and uses only
   integers, so printing a number needs no soft float. */
#pragma once
#include "../internal.h"

typedef struct { int precision, exponent_bits, shows_leading_bit; } Format;
INTERNAL extern const Format __float_format, __double_format, __long_double_format;

enum { FINITE, INFINITE, NOT_A_NUMBER };

/* The value is `words`, the lowest first, times 2 to the `exponent`. */
typedef struct {
    int kind, is_negative, exponent;
    unsigned words[4];
} Real;

INTERNAL Real __unpack_real(const Format *format, const void *value);
/* Rounds to nearest, and sets ERANGE. `is_inexact` says that non-zero bits follow the words. */
INTERNAL void __pack_real(const Format *format, Real real, int is_inexact, void *value);
/* Drops low bits, rounding to nearest, and tells whether that changed the value. */
INTERNAL int __drop_bits(Real *real, int count, int is_inexact);
/* Shifts the words left by 1 to 31 bits, and puts `bits` in their place. */
INTERNAL void __append_bits(Real *real, int count, unsigned bits);
INTERNAL int __bit_length(const Real *real);

/* Enough for every binary128 number, and for every point halfway between two. */
enum { MOST_DIGITS = 11600, LONGEST_SHIFT = 28 };

/* The value is 0.digits times 10 to the `point`. The first and the last digit are not zero. */
typedef struct {
    int count, point, is_inexact;
    unsigned char digits[MOST_DIGITS + 16];
} Decimal;

/* Multiplies by 2 to the `power`, which may be negative. */
INTERNAL void __scale_decimal(Decimal *number, int power);
INTERNAL void __decimal_of(Decimal *number, const Real *real);
/* Keeps `count` digits, rounding to nearest. */
INTERNAL void __round_decimal(Decimal *number, int count);
