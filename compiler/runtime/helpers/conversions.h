/* Macros that define conversions under libgcc's names. */
#pragma once
#include "exact.h"

#define WIDER_AND_NARROWER(Narrow, narrow, Wide, wide) \
    Wide __extend##narrow##wide##2(Narrow a) \
    { \
        return __pycc_pack_##wide(__pycc_unpack_##narrow(a)); \
    } \
    Narrow __trunc##wide##narrow##2(Wide a) \
    { \
        return __pycc_pack_##narrow(__pycc_unpack_##wide(a)); \
    }

/* Shifts that are too long for a narrow type are made in steps, and give its sign or 0. */
#define TO_AND_FROM(Float, mode, Integer, to_name, from_name) \
    Integer to_name(Float a) \
    { \
        Exact x = __pycc_unpack_##mode(a); \
        x = __pycc_to_integer(x, (Integer)-1 < 1, 8 * sizeof(Integer)); \
        return sizeof(Integer) > 8 ? (Integer)x.high << 16 << 16 << 16 << 16 | x.low : x.low; \
    } \
    Float from_name(Integer a) \
    { \
        Long high = a >> 16 >> 16 >> 16 >> 16; \
        return __pycc_pack_##mode(__pycc_from_integer((Integer)-1 < 1, high, a)); \
    }

#define INTEGER_CONVERSIONS(Float, mode, Integer, size) \
    TO_AND_FROM(Float, mode, Integer, __fix##mode##size, __float##size##mode) \
    TO_AND_FROM(Float, mode, unsigned Integer, __fixuns##mode##size, __floatun##size##mode)
