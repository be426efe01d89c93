/* Types that generated signatures seldom or never have. Two copies of this call each other. */
#include <stdarg.h>
void report(const char *receiver, int signature, int argument);

typedef __float128 quad;
typedef int aligned_int __attribute__((aligned(16)));
struct aligned_member { int x __attribute__((aligned(16))); };
struct aligned_type { aligned_int x; };
struct over_aligned { _Alignas(32) double d; int x; };
struct one_quad { quad x; };
struct many_quads { int i; quad q[2], x; };
union quad_or_doubles { quad x; double d[2]; };
union quad_or_long { quad x; long l; };
union extended_or_ints { long double x; int i[4]; };
union no_width { long : 0; float x; };
struct aligned_pair { long a, x; } __attribute__((aligned(16)));
struct padding { int : 3; char none[0]; };
struct odd_elements { struct __attribute__((packed)) { short x; char c; } each[3]; };
struct packed_quad { char x; _Alignas(16) struct __attribute__((packed)) { quad q; } inner; };
struct __attribute__((packed)) odd_union { short x; union { int bits : 18; } u; };
struct __attribute__((packed)) odd_whole { short x; struct { long long bits : 32; } s; };
union nested_extended { union { long double e; double d; } inner; long pair[2], x; };
union no_size { float none[0]; long : 0; };

#define TRY(n, type, path)                                                                 \
    type OWN(n)(int a, type b, long c, long d, long e, long f, long g, int h,              \
                int i, type j, ...) {                                                      \
        va_list rest;                                                                      \
        va_start(rest, j);                                                                 \
        if (a != 1 || b path != 7 || g != 2 || i != 3) report(NAME, n, 0);                 \
        if (va_arg(rest, int) != 4 || va_arg(rest, type) path != 7) report(NAME, n, 1);    \
        if (va_arg(rest, int) != 5) report(NAME, n, 2);                                    \
        va_end(rest);                                                                      \
        return j;                                                                          \
    }                                                                                      \
    __typeof__(OWN(n)) OTHER(n);                                                           \
    static void try_##n(void) {                                                            \
        static type value;                                                                 \
        value path = 7;                                                                    \
        if (OTHER(n)(1, value, 0, 0, 0, 0, 2, 0, 3, value, 4, value, 5) path != 7)         \
            report(NAME, n, -1);                                                           \
    }

TRY(0, quad, )
TRY(1, struct aligned_member, .x)
TRY(2, struct aligned_type, .x)
TRY(3, struct over_aligned, .x)
TRY(4, struct one_quad, .x)
TRY(5, struct many_quads, .x)
TRY(6, union quad_or_doubles, .x)
TRY(7, union quad_or_long, .x)
TRY(8, union extended_or_ints, .x)
TRY(9, union no_width, .x)
TRY(10, struct aligned_pair, .x)
TRY(13, struct odd_elements, .each[2].x)
TRY(14, struct packed_quad, .x)
TRY(16, struct odd_union, .x)
TRY(17, struct odd_whole, .x)
TRY(18, union nested_extended, .x)

int OWN(sizeless)(union no_size a, int b) { return b; }
__typeof__(OWN(sizeless)) OTHER(sizeless);

/* The first takes a register, and the second no room on the stack. */
int OWN(padded)(struct padding a, int b, int c, int d, int e, int f, struct padding g, int h) {
    return b + h;
}
__typeof__(OWN(padded)) OTHER(padded);

/* glibc's pthread_cleanup_push calls such functions on i386. */
#define IN_REGISTERS(n)                                                                    \
    __attribute__((regparm(n))) int OWN(r##n)(char, double, long long, int),               \
        OTHER(r##n)(char, double, long long, int);                                         \
    __attribute__((regparm(n))) int OWN(r##n)(char a, double b, long long c, int d) {      \
        return a == 1 && b == 2 && c == 0x300000004 && d == 5;                             \
    }                                                                                      \
    static int try_registers_##n(void) {                                                   \
        __attribute__((regparm(n))) int (*pointer)(char, double, long long, int);          \
        pointer = OTHER(r##n);                                                             \
        return OTHER(r##n)(1, 2, 0x300000004, 5) && pointer(1, 2, 0x300000004, 5);         \
    }
IN_REGISTERS(1)
IN_REGISTERS(2)
IN_REGISTERS(3)

void OWN(all)(void) {
    if (!try_registers_1() || !try_registers_2() || !try_registers_3()) report(NAME, 12, -1);
    static struct padding nothing;
    if (OTHER(padded)(nothing, 1, 0, 0, 0, 0, nothing, 2) != 3) report(NAME, 11, -1);
    try_0(), try_1(), try_2(), try_3(), try_4(), try_5();
    try_6(), try_7(), try_8(), try_9(), try_10(), try_13(), try_14(), try_16(), try_17(), try_18();
    static union no_size sizeless;
    if (OTHER(sizeless)(sizeless, 9) != 9) report(NAME, 15, -1);
}
