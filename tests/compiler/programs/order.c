/* Orders of evaluation that C leaves open, and in which GCC is followed. */
#include "check.h"

static int state;
static int next(void) { return ++state; }
static int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }

int main(void)
{
    int slots[4] = {0};
#ifdef __riscv
    CHECK(digits(next(), next(), next()) == 123);
#else
    CHECK(digits(next(), next(), next()) == 321);
#endif
    CHECK(next() - next() == -1);
    state = 1;
    CHECK(state + next() == 4);
    CHECK(state - next() == -1);
    CHECK(state == next());
    CHECK((state += next()) == 10);
    state = 0;
    slots[state] = next();
    slots[state] = next() + 10;
    CHECK(slots[0] == 1 && slots[1] == 0 && slots[2] == 12);
    return failures;
}
