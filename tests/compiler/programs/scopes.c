/* Which declaration a name means, above all where a typedef decides how to parse. */
#include "check.h"

typedef int T;
typedef T Function(T);
enum { A, B = A + 5, C };
struct T { T T; unsigned : 1; const T other; };
static Function identity;
static T identity(T T) { return T; }
static int applies(int (T), T);
static int applies(int function(int), T value) { return function(value); }
int outer = 3;

int main(void)
{
    T x = 2;
    {
        T T = sizeof(T), y = T * x;
        T *= x;
        CHECK(T == 8 && y == 8 && (T) - 1 == 7);
    }
    {
        unsigned T = 1;
        { typedef char T; T * x = 0; CHECK(sizeof *x == 1 && sizeof(T) == 1); }
        CHECK(T == 1);
    }
    { enum { T = 7, C = C + 1 }; CHECK((T) + C == 14); }
    for (int T = 0; T < 1; T++) x += T;
    T after = (T)-1.5;
    if (sizeof(enum { T = 1 })) x += T;
    { T (inner) = 1; x += inner; }
    goto T;
T:  CHECK(after == -1 && x == 4 && applies(identity, C) == 6 && ((struct T){.T = 1}).T);
    {
        int outer = 4;
        { extern int outer; CHECK(outer == 3); }
        struct T;
        struct holder { struct T *p; } holder;
        struct T { char c; };
        CHECK(outer == 4 && sizeof *holder.p == 1);
    }
    _Static_assert(_Alignof(char[3]) == 1 && B == 5, "constant");
    CHECK(_Generic("", char *: 1, default: 0) + _Generic((const T)x++, int: 2, long: 4) == 3);
    CHECK(x == 4);
    return failures;
}
