/* A number of any floating or integer type, without loss. Every conversion goes through it. */
#pragma once

typedef unsigned long long Long;
enum { ZERO, FINITE, INFINITE, NOT_A_NUMBER };

typedef struct {
    int kind, is_negative;
    int exponent;   /* The power of two of the significand's top bit. */
    Long high, low; /* That bit is set. A NaN has its payload here instead. */
} Exact;

#ifdef __riscv
typedef long double Quad;
#else
typedef _Float128 Quad;
#endif

/* By libgcc's names for the modes: float, double, binary128 and x87's long double. */
Exact __pycc_unpack_sf(float), __pycc_unpack_df(double), __pycc_unpack_tf(Quad);
float __pycc_pack_sf(Exact);
double __pycc_pack_df(Exact);
Quad __pycc_pack_tf(Exact);

Exact __pycc_from_integer(int is_signed, Long high, Long low);
/* Rounds towards zero and stops at the type's limits. `high` and `low` then hold the integer. */
Exact __pycc_to_integer(Exact number, int is_signed, int width);
