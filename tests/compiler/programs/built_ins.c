/* The built-in functions that become code in place. */
#include "check.h"

#define GIVES(function, argument, result) \
    CHECK(function(argument) == (result) && function(HIDE(argument)) == (result))

static void *caller(void) { return __builtin_return_address(0); }

int main(void)
{
    int small;
    unsigned long long large;
    GIVES(__builtin_clz, 0x100, 23);
    GIVES(__builtin_ctzll, 1ull << 40, 40);
    GIVES(__builtin_popcountll, -2ll, 63);
    GIVES(__builtin_parity, 7, 1);
    GIVES(__builtin_ffs, 0, 0);
    GIVES(__builtin_bswap16, 0x1234, 0x3412);
    GIVES(__builtin_bswap32, 0x12345680, 0x80563412);
    GIVES(__builtin_bswap64, 0x0102030405060780, 0x8007060504030201);
    GIVES(__builtin_fabs, -2.5, 2.5);
    CHECK(__builtin_add_overflow(HIDE(0x7fffffff), 1, &small) && small == -0x7fffffff - 1);
    CHECK(!__builtin_mul_overflow(HIDE(1ll << 31), 1ll << 32, &large) && large == 1ull << 63);
    CHECK(__builtin_sub_overflow(HIDE(0u), 1, &large) && large == ~0ull);
    CHECK(__builtin_isnan(HIDE(__builtin_nanf(""))) && __builtin_isinf(HIDE(__builtin_inf())));
    CHECK(__builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(int, long));
    CHECK(sizeof __builtin_choose_expr(0, 1., (char)1) == 1 && __builtin_constant_p(1 + 2));
    CHECK(__builtin_expect(HIDE(5), 0) == 5 && __builtin_strlen("four") == 4);
    if (__builtin_expect(!small, 0)) __builtin_trap();
    if (!large) __builtin_unreachable();
    CHECK(caller() != caller() && __builtin_frame_address(0));
    return failures;
}
