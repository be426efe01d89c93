/* Calls and branches whose meaning must outlast inlining, threading and merging. */

#include "check.h"

struct pair { int a[3]; };
struct none {};

static struct pair shared = {{1, 2, 3}};
static int changes_its_copy(struct pair p) { p.a[0] += 10; shared.a[1] = 20; return p.a[0] + p.a[1]; }
static struct pair reversed(const struct pair *p) { struct pair r = {{p->a[2], p->a[1], p->a[0]}}; return r; }
static struct none nothing(struct none n) { return n; }
static signed char narrow(unsigned char c) { return c + 1; }
static int old_style();
static int first_of(int a, ...) { return a; }
static int sum_of_array(int n) { int a[n], s = 0; for (int i = 0; i < n; i++) s += a[i] = i; return s; }
static int counter(void) { static int count; return ++count; }
static inline int fills(int x) { char room[200]; memset(room, x, sizeof room); return room[HIDE(7)]; }

static void inlining(void)
{
    CHECK(changes_its_copy(shared) == 13 && shared.a[0] == 1);
    shared = reversed(&shared);
    CHECK(shared.a[0] == 3 && shared.a[1] == 20 && shared.a[2] == 1);
    nothing(nothing((struct none){}));
    CHECK(narrow(HIDE(383)) == -128);
    CHECK(old_style(HIDE(257), 1.5) == 2);
    CHECK(first_of(4, 5.0, shared) == 4);
    for (int i = 0; i < 3000; i++)
        CHECK(sum_of_array(HIDE(4)) == 6);
    CHECK(counter() == 1 && counter() == 2);
    CHECK(fills(fills(3) + fills(4)) == 7);
}

static int old_style(c, f) char c; float f; { return c + f; }

static int swapped(int a, int b, int n) { return n ? swapped(b, a, n - 1) : a * 10 + b; }
static long long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static int mixed(int n) { return n < 1 ? 1 : n & 1 ? 2 + mixed(n - 1) : n & 2 ? 3 * mixed(n - 1) : mixed(n - 1); }
static int chained(int n, const int *outer) { int own = n; return n ? chained(n - 1, &own) : *outer; }
__attribute__((noinline)) static double half(int x) { counter(); return x / 2.0; }
__attribute__((noinline)) static void drops_a_float(int x) { half(x); }

static void recursion(void)
{
    CHECK(swapped(1, 2, HIDE(3)) == 21 && swapped(1, 2, HIDE(4)) == 12);
    CHECK(factorial(HIDE(20)) == 2432902008176640000);
    CHECK(mixed(HIDE(6)) == 39);
    CHECK(chained(HIDE(3), 0) == 1);
    for (int i = 0; i < 20; i++)
        drops_a_float(i);
    CHECK(half(HIDE(3)) == 1.5);
}

static int is_listed(long long c) { return c == 0 || c == 31 || c == 32 || c == 40 || c == 63; }
static int is_outside(unsigned c) { return c < 5 || c > 0x80000005; }
static int is_unordered(double a, double b) { return a < b ? 0 : a >= b ? 0 : 1; }

static long long looked_up(int c, const char **name, double *real)
{
    long long n = 1;
    const char *s = "other";
    double d = -0.0;
    switch (c) {
    case -2: n = -100, s = "a", d = 1; break;
    case -1: n = 100, s = "b", d = 2; break;
    case 1 ... 2: n = -1, s = "c"; break;
    case 3: n = 7, d = 4; break;
    case 5: s = "e"; break;
    }
    *name = s, *real = d;
    return n;
}

static void choices(void)
{
    int listed = 0;
    for (int c = -70; c < 140; c++)
        listed += is_listed(HIDE(c)) * (c + 1000) + is_listed(HIDE(c + 0x100000000));
    CHECK(listed == 5166);
    CHECK(is_outside(HIDE(4)) && !is_outside(HIDE(5)) && !is_outside(HIDE(0x80000005)) && is_outside(HIDE(-1)));
    CHECK(is_unordered(HIDE(__builtin_nan("")), 1) && !is_unordered(HIDE(1.0), 1));
    const char *name;
    double real;
    CHECK(looked_up(HIDE(-2), &name, &real) == -100 && *name == 'a' && real == 1);
    CHECK(looked_up(HIDE(0), &name, &real) == 1 && *name == 'o' && 1 / real < 0);
    CHECK(looked_up(HIDE(2), &name, &real) == -1 && *name == 'c');
    CHECK(looked_up(HIDE(6), &name, &real) == 1 && looked_up(HIDE(-3), &name, &real) == 1);
}

int main(void)
{
    inlining();
    recursion();
    choices();
    return failures;
}
