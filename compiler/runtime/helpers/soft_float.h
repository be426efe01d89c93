/* IEEE 754 arithmetic in integers, rounded to nearest, for the format that the includer describes:

     Float, MODE           the type, and libgcc's name for it
     Bits, WIDTH           an unsigned integer of the same size, with the operations below
     PRECISION             the bits of the significand, with the hidden one
     WITH_ARITHMETIC       if not defined, only packing and unpacking are made

   No exception flag is raised. A NaN result is the target's own: RISC-V has one, x86 keeps the
   operand's payload. */
#include "exact.h"

#if WIDTH <= 64
#define BITS(number) ((Bits)(number))
#define LOW(a) ((Long)(a))
#define ADD(a, b) ((a) + (b))
#define SUBTRACT(a, b) ((a) - (b))
#define OR(a, b) ((a) | (b))
#define LEFT(a, count) ((Bits)(a) << (count))
#define RIGHT(a, count) ((a) >> (count))
#define LESS(a, b) ((a) < (b))
#define ANY(a) ((a) != 0)
#define ZEROS(a) (WIDTH == 32 ? __builtin_clz(a) : __builtin_clzll(a))
#define TIMES(a, b) ((a) * (b))
#endif

#define JOIN_EXPANDED(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_EXPANDED(a, b, c)
#define NAME(before, after) JOIN(before, MODE, after)
#define BOTTOM(a, count) RIGHT(LEFT(a, WIDTH - (count)), WIDTH - (count))

enum {
    SPARE = WIDTH - PRECISION, /* The exponent's bits, and the room below a significand. */
    TOP_FIELD = (1 << SPARE) - 1,
    BIAS = TOP_FIELD / 2,
};

typedef union { Float value; Bits bits; } Pun;

/* Like Exact, in this format's width. */
typedef struct { int kind, is_negative, exponent; Bits significand; } Parts;

static void unpack(Parts *x, Float value)
{
    Pun pun = {value};
    int head = LOW(RIGHT(pun.bits, PRECISION - 1)), field = head & TOP_FIELD;
    x->is_negative = head >> SPARE;
    x->exponent = field - BIAS;
    x->significand = LEFT(pun.bits, SPARE + 1);
    x->kind = FINITE;
    if (field == TOP_FIELD) {
        x->kind = ANY(x->significand) ? NOT_A_NUMBER : INFINITE;
    } else if (field) {
        x->significand = OR(RIGHT(x->significand, 1), LEFT(BITS(1), WIDTH - 1));
    } else if (ANY(x->significand)) {
        int shift = ZEROS(x->significand);
        x->significand = LEFT(x->significand, shift);
        x->exponent -= shift;
    } else {
        x->kind = ZERO;
    }
}

static Float assemble(int is_negative, int field, Bits fraction)
{
    Pun pun;
    pun.bits = ADD(LEFT(BITS(is_negative << SPARE | field), PRECISION - 1), fraction);
    return pun.value;
}

static Float not_a_number(int is_negative, Bits payload)
{
#ifdef __riscv
    is_negative = 0;
    payload = BITS(0);
#endif
    Bits quiet = LEFT(BITS(1), PRECISION - 2);
    return assemble(is_negative, TOP_FIELD, OR(quiet, RIGHT(payload, SPARE + 1)));
}

/* Whatever is shifted out leaves the lowest bit set, which is all that rounding needs of it. */
static Bits sticky_right(Bits a, int count)
{
    if (count >= WIDTH)
        return BITS(ANY(a));
    return count ? OR(RIGHT(a, count), BITS(ANY(LEFT(a, WIDTH - count)))) : a;
}

/* The top bit of the significand, which need not be set, is worth 2 to the exponent. */
static Float rounded(int is_negative, int exponent, Bits significand)
{
    int shift = ZEROS(significand), field = exponent - shift + BIAS;
    significand = LEFT(significand, shift);
    if (field >= TOP_FIELD)
        return assemble(is_negative, TOP_FIELD, BITS(0));
    if (field < 1) {
        significand = sticky_right(significand, 1 - field);
        field = 1;
    }
    unsigned low = LOW(significand), lost = low & TOP_FIELD, is_odd = low >> SPARE & 1;
    /* The hidden bit adds one to the field, and so does a carry out of the fraction. */
    Bits kept = ADD(RIGHT(significand, SPARE), BITS(lost + is_odd > BIAS + 1));
    return assemble(is_negative, field - 1, kept);
}

static Float pack(const Parts *x)
{
    if (x->kind == FINITE)
        return rounded(x->is_negative, x->exponent, x->significand);
    if (x->kind == NOT_A_NUMBER)
        return not_a_number(x->is_negative, x->significand);
    return assemble(x->is_negative, x->kind == ZERO ? 0 : TOP_FIELD, BITS(0));
}

Exact NAME(__pycc_unpack_, )(Float value)
{
    Parts x;
    unpack(&x, value);
#if WIDTH <= 64
    return (Exact){x.kind, x.is_negative, x.exponent, LOW(x.significand) << (64 - WIDTH), 0};
#else
    return (Exact){x.kind, x.is_negative, x.exponent, x.significand.high, x.significand.low};
#endif
}

Float NAME(__pycc_pack_, )(Exact exact)
{
#if WIDTH <= 64
    Bits significand = exact.high >> (64 - WIDTH) | (exact.high << (WIDTH - 1) << 1 || exact.low);
#else
    Bits significand = {exact.low, exact.high};
#endif
    return pack(&(Parts){exact.kind, exact.is_negative, exact.exponent, significand});
}

#ifdef WITH_ARITHMETIC
#define INVALID not_a_number(1, BITS(0))
#define UNPACK_OPERANDS() \
    Parts x, y; \
    unpack(&x, a); \
    unpack(&y, b); \
    if (x.kind == NOT_A_NUMBER || y.kind == NOT_A_NUMBER) \
        return pack(x.kind == NOT_A_NUMBER ? &x : &y)

static Float add(Float a, Float b, int subtracts)
{
    UNPACK_OPERANDS();
    y.is_negative ^= subtracts;
    int signs_differ = x.is_negative != y.is_negative;
    if (x.kind != FINITE || y.kind != FINITE) {
        if (x.kind == y.kind && signs_differ)
            return x.kind == ZERO ? assemble(0, 0, BITS(0)) : INVALID;
        return pack(x.kind > y.kind ? &x : &y);
    }
    int is_y_larger = x.exponent == y.exponent ? LESS(x.significand, y.significand)
                                               : x.exponent < y.exponent;
    const Parts *large = is_y_larger ? &y : &x, *small = is_y_larger ? &x : &y;
    Bits sum = RIGHT(large->significand, 1);
    Bits term = sticky_right(small->significand, large->exponent - small->exponent + 1);
    sum = signs_differ ? SUBTRACT(sum, term) : ADD(sum, term);
    return ANY(sum) ? rounded(large->is_negative, large->exponent + 1, sum) : assemble(0, 0, sum);
}

Float NAME(__add, 3)(Float a, Float b) { return add(a, b, 0); }
Float NAME(__sub, 3)(Float a, Float b) { return add(a, b, 1); }

/* The upper half of the product, with a sticky bit for the lower. */
static Bits upper_product(Bits a, Bits b)
{
    enum { HALF = WIDTH / 2 };
    Bits a_low = BOTTOM(a, HALF), a_high = RIGHT(a, HALF);
    Bits b_low = BOTTOM(b, HALF), b_high = RIGHT(b, HALF);
    Bits lowest = TIMES(a_low, b_low);
    Bits first = ADD(TIMES(a_high, b_low), RIGHT(lowest, HALF));
    Bits second = ADD(TIMES(a_low, b_high), BOTTOM(first, HALF));
    Bits upper = ADD(TIMES(a_high, b_high), ADD(RIGHT(first, HALF), RIGHT(second, HALF)));
    return OR(upper, BITS(ANY(LEFT(OR(lowest, second), HALF))));
}

Float NAME(__mul, 3)(Float a, Float b)
{
    UNPACK_OPERANDS();
    int is_negative = x.is_negative ^ y.is_negative;
    if (x.kind == FINITE && y.kind == FINITE) {
        Bits product = upper_product(x.significand, y.significand);
        return rounded(is_negative, x.exponent + y.exponent + 1, product);
    }
    int has_zero = x.kind == ZERO || y.kind == ZERO;
    if (has_zero && (x.kind == INFINITE || y.kind == INFINITE))
        return INVALID;
    return assemble(is_negative, has_zero ? 0 : TOP_FIELD, BITS(0));
}

Float NAME(__div, 3)(Float a, Float b)
{
    enum { STEPS = PRECISION + 2 };
    UNPACK_OPERANDS();
    int is_negative = x.is_negative ^ y.is_negative;
    if (x.kind != FINITE || y.kind != FINITE) {
        int field = x.kind > y.kind ? TOP_FIELD : 0;
        return x.kind == y.kind ? INVALID : assemble(is_negative, field, BITS(0));
    }
    Bits rest = RIGHT(x.significand, 1), divisor = RIGHT(y.significand, 1), quotient = BITS(0);
    for (int step = 0; step < STEPS; step++) {
        int fits = !LESS(rest, divisor);
        if (fits)
            rest = SUBTRACT(rest, divisor);
        quotient = OR(LEFT(quotient, 1), BITS(fits));
        rest = LEFT(rest, 1);
    }
    quotient = OR(LEFT(quotient, WIDTH - STEPS), BITS(ANY(rest)));
    return rounded(is_negative, x.exponent - y.exponent, quotient);
}

Float NAME(__neg, 2)(Float a)
{
    Pun pun = {a};
    return assemble(1, 0, pun.bits);
}

/* -1, 0 or 1. GCC reads a whole register. */
static long compare(Float a, Float b, int if_unordered)
{
    Pun x = {a}, y = {b};
    Bits left = LEFT(x.bits, 1), right = LEFT(y.bits, 1);
    Bits infinity = LEFT(BITS(TOP_FIELD), PRECISION);
    if (LESS(infinity, left) || LESS(infinity, right))
        return if_unordered;
    if (!ANY(OR(left, right)))
        return 0;
    int is_negative = LOW(RIGHT(x.bits, WIDTH - 1)), order = 1;
    if (is_negative == (int)LOW(RIGHT(y.bits, WIDTH - 1)))
        order = LESS(right, left) - LESS(left, right);
    return is_negative ? -order : order;
}

long NAME(__eq, 2)(Float a, Float b) { return compare(a, b, 1) != 0; }
long NAME(__ne, 2)(Float a, Float b) { return compare(a, b, 1) != 0; }
long NAME(__lt, 2)(Float a, Float b) { return compare(a, b, 2); }
long NAME(__le, 2)(Float a, Float b) { return compare(a, b, 2); }
long NAME(__gt, 2)(Float a, Float b) { return compare(a, b, -2); }
long NAME(__ge, 2)(Float a, Float b) { return compare(a, b, -2); }
long NAME(__unord, 2)(Float a, Float b) { return compare(a, b, 2) == 2; }
#endif
