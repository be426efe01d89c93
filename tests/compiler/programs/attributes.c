/* An attribute belongs to the declaration or to one of its types, by where it stands. */

#include "check.h"

#define APART __attribute__((noinline))

static int calls;

static void ends(void) { calls = -1; }
static int one(void) { return 1; }

APART static void (__attribute__((noreturn)) *find_end(void))(void) { return ends; }
APART static int (__attribute__((const)) *find_one(void))(void) { return calls++, one; }
APART static int *__attribute__((const)) *find_nothing(void) { return calls++, (int **)0; }

#ifdef __i386__
APART __attribute__((regparm(1))) static int negated(int n) { return -n; }
APART static int (*__attribute__((regparm(1))) find_negated(int n))(int) { return n ? negated : 0; }
#endif

static void within_declarators(void)
{
    int (__attribute__((aligned(16))) *to_aligned) = 0;
    int (__attribute__((mode(QI))) *to_byte) = 0;
    struct { char c; int *__attribute__((packed)) pointer; } unpacked;
    struct { char c; __attribute__((aligned(16))) struct { int n; }; } anonymous;
    struct { char c; _Alignas(16) struct { int n; }; } aligned;
    CHECK(find_end() == ends);
    find_one(), find_one(), find_nothing(), find_nothing();
    CHECK(calls == 4);
    CHECK(__alignof__(to_aligned) == sizeof(void *) && __alignof__(*to_aligned) == 16);
    CHECK(sizeof *to_byte == 1);
    CHECK(sizeof unpacked == 2 * sizeof(void *) && sizeof anonymous == 8 && sizeof aligned == 32);
#ifdef __i386__
    CHECK(find_negated(HIDE(1))(5) == -5);
#endif
}

static void in_brackets(void)
{
    struct [[gnu::packed]] ours { char c; int n; };
    struct [[other::packed]] foreign { char c; int n; };
    struct [[packed]] bare { char c; int n; };
    CHECK(sizeof(struct ours) == 5 && sizeof(struct foreign) == 8 && sizeof(struct bare) == 8);
}

typedef struct late Late;
struct __attribute__((may_alias)) late { float number; };
enum __attribute__((may_alias)) loose { NONE };

APART static int after_late(int *n, Late *late) { return *n = 1, late->number = 0, *n; }
APART static int after_loose(float *x, enum loose *loose) { return *x = 1, *loose = NONE, *x; }

APART __attribute__((optimize("no-strict-aliasing"))) static int after_float(int *n, float *x)
{
    return *n = 1, *x = 0, *n;
}

#pragma GCC push_options
#pragma GCC optimize("-fwrapv")
APART static int has_successor(int n) { return n + 1 > n; }
#pragma GCC pop_options

static void for_the_optimiser(void)
{
    int n;
    float x;
    CHECK(after_late(&n, HIDE((void *)&n)) == 0);
    CHECK(after_loose(&x, HIDE((void *)&x)) == 0);
    CHECK(after_float(&n, HIDE((void *)&n)) == 0);
    CHECK(!has_successor(HIDE(__INT_MAX__)));
}

int main(void)
{
    within_declarators();
    in_brackets();
    for_the_optimiser();
    return failures;
}
