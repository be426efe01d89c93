/* Atomic and thread-local objects, as one thread sees them. */
#include "check.h"

typedef struct { short a, b; } Pair;
static _Thread_local int counter = 5;
static __thread char zeroed[10];
static _Atomic(int *) cursor;

int main(void)
{
    static int items[4] = {1, 2, 3, 4};
    _Atomic int whole = 1;
    _Atomic signed char byte = 127;
    _Atomic float real = 1.5;
    _Atomic Pair pair = (Pair){1, 2};
    int plain = 3, expected = 4, calls = 0;

    CHECK(whole++ == 1 && (whole *= ++calls + 2) == 6 && calls == 1 && (whole = 9) == 9);
    CHECK(++byte == -128 && byte-- == -128 && byte == 127);
    cursor = items;
    CHECK(*(cursor += 2) == 3 && *cursor-- == 3 && *cursor == 2);
    Pair copy = pair;
    copy.b = 7;
    pair = copy;
    copy = pair;
    real = real * 3;
    CHECK(copy.a == 1 && copy.b == 7 && real == 4.5);
    CHECK(__sync_fetch_and_add(&plain, 2) == 3 && __sync_val_compare_and_swap(&plain, 5, 6) == 5);
    CHECK(!__atomic_compare_exchange_n(&plain, &expected, 0, 0, 5, 5) && expected == 6);
    CHECK(__atomic_exchange_n(&plain, 8, 5) == 6 && __atomic_or_fetch(&plain, 1, 0) == 9);
    __sync_synchronize();
    zeroed[3] = counter++;
    CHECK(*HIDE(&counter) == 6 && zeroed[3] == 5 && !zeroed[9]);
    return failures;
}
