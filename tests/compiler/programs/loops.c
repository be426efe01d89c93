/* Loops that an optimiser is tempted to count, move or replace wrongly. */
#include "check.h"

#define KEEP __attribute__((noinline))
#define MOST 2147483647
#define LEAST (-MOST - 1)

KEEP int counts_on(int turns)
{
    int i;
    for (i = 0; i < 100; i++) {}
    for (int j = 0; j < turns; j++)
        i += 3;
    return i;
}

KEEP int fills_on(char *bytes)
{
    int i;
    for (i = 0; i < 40; i++) {}
    for (; i < 90; i++)
        bytes[i] = 1;
    return i;
}

KEEP int is_entered_by_address(int way)
{
    static void *ways[] = {&&again, &&leave};
    int i = 0, sum = 0;
    goto *ways[way];
leave:
    return -1;
again:
    if (i < 10) {
        sum += i++ * way + 1;
        goto again;
    }
    return sum;
}

KEEP int is_entered_twice(int turns, int way)
{
    int sum = 0, i = 0;
    switch (way)
        for (; i < turns; i++) {
        case 0: sum += i;
        case 1: sum *= 3;
        }
    return sum + i;
}

KEEP void changes_type(int *integer, float *floats, int count)
{
    for (int i = 0; i < count; i++) {
        *integer = 1;
        floats[i] = 2;
    }
}

KEEP int wraps(const int *numbers, unsigned first)
{
    int sum = 0;
    for (unsigned i = first; i != 3; i++)
        sum += numbers[i + 2];
    for (unsigned char i = first; i != 3; i++)
        sum += 100;
    return sum;
}

KEEP int nears_the_ends(int high, int low)
{
    int turns = 0;
    for (int i = high; i < MOST; i++)
        turns++;
    for (int i = low; i > LEAST; i--)
        turns += 10;
    for (int i = low; i < high / 2; i += 1 << 30)
        turns += 100;
    return turns;
}

KEEP int is_guarded(int turns, int divisor, const int *pointer)
{
    extern int missing __attribute__((weak));
    int sum = 0;
    for (int i = 0; i < turns; i++) {
        if (divisor)
            sum += 100 / divisor;
        if (pointer)
            sum += *pointer;
        if (&missing)
            sum += missing;
    }
    return sum;
}

KEEP int allocates(int size)
{
    int *rooms[3];
    for (int i = 0; i < 3; i++)
        *(rooms[i] = __builtin_alloca(size)) = i;
    return *rooms[0] + *rooms[1] * 10 + *rooms[2] * 100;
}

KEEP long double swaps(long double factor, int turns)
{
    long double older = 0, newer = 1;
    while (turns--) {
        long double oldest = older;
        older = newer;
        newer = oldest + factor * newer;
    }
    return older > newer ? older : newer;
}

int main(void)
{
    char bytes[100] = {0};
    void *room = __builtin_malloc(4);
    CHECK(counts_on(HIDE(4)) == 112);
    CHECK(fills_on(bytes) == 90 && !bytes[1] && !bytes[39] && bytes[40] && bytes[89] && !bytes[90]);
    CHECK(is_entered_by_address(HIDE(0)) == 10);
    CHECK(is_entered_twice(HIDE(3), HIDE(1)) == 18);
    changes_type(HIDE(room), HIDE(room), HIDE(1));
    CHECK(*(float *)room == 2);
    CHECK(wraps((int[]){1, 2, 3, 4, 5}, HIDE(-2u)) == 515);
    CHECK(nears_the_ends(HIDE(MOST - 3), HIDE(LEAST + 3)) == 333);
    CHECK(is_guarded(HIDE(3), HIDE(0), HIDE((int *)0)) == 0);
    CHECK(allocates(HIDE(4)) == 210);
    CHECK(swaps(2, HIDE(4)) == 29);
    return failures;
}
