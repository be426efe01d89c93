#include <setjmp.h>
#include <stdarg.h>

#include "check.h"

typedef unsigned long address;
static long sum(int count, ...) {
    va_list list;
    long total = 0;
    va_start(list, count);
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total;
}

static void over_aligned(int depth) {
    _Alignas(64) char line[3] = {1, 2, 3};
    _Alignas(4096) int page = depth;
    _Alignas(16) char plain;
    if (depth) over_aligned(depth - 1);
    CHECK((address)line % 64 == 0 && (address)&page % 4096 == 0 && (address)&plain % 16 == 0);
    CHECK(line[2] == 3 && page == depth);
}

/* Stack arguments must not land on what alloca has given. */
static void growing(int size) {
    char *first = 0;
    for (int round = 0; round < 3; round++) {
        _Alignas(32) char bytes[size];
        for (int at = 0; at < size; at++) bytes[at] = at;
        CHECK(sum(12, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) == 78);
        CHECK(bytes[0] == 0 && bytes[size - 1] == size - 1 && (address)bytes % 32 == 0);
        CHECK(round == 0 || bytes == first);
        first = bytes;
    }
    int *one = __builtin_alloca(size), *other = __builtin_alloca(4);
    *one = 1, *other = 2;
    CHECK(sum(9, 1, 1, 1, 1, 1, 1, 1, 1, 1) + *one + *other == 12 && (address)one % 16 == 0);
}

static int huge(int at) {
    int before = 7;
    char bytes[3 << 20];
    bytes[0] = 1, bytes[at] = 2, bytes[sizeof bytes - 1] = 3;
    return sum(4, before, bytes[0], bytes[at], bytes[sizeof bytes - 1]);
}

static jmp_buf back;
static int leap(int value) { longjmp(back, value); }
static int twice(int kept) {
    volatile int rounds = 0;
    if (setjmp(back) < 3) leap(++rounds + sum(2, kept, -kept));
    return kept * 10 + rounds;
}

static int threaded(const char *code) {
    static void *const steps[] = {&&add, &&twice, &&end};
    static const int distances[] = {0, &&twice - &&add, &&end - &&add};
    int total = 0;
    goto *steps[*code++ - '0'];
add:
    total += 1;
    goto *(&&add + distances[*code++ - '0']);
twice:
    total *= 2;
    goto *steps[*code++ - '0'];
end:
    return total;
}

struct wide { _Alignas(64) int first; int rest[80]; };
static int take_wide(int skipped, struct wide wide, int last) {
    return skipped + wide.first + wide.rest[79] + last;
}

static void *own_return(void) { return __builtin_return_address(0); }

/* The switch is on a parameter that stays on the stack. */
__attribute__((noinline)) int by_last(int a, int b, int c, int d, int e, int f, int g, int h, int i)
{
    volatile int sum = a + b + c + d + e + f + g + h;
    switch (i) {
    case 0: return sum;
    case 1: return sum * a;
    case 2: return sum - b;
    case 3: return sum ^ c;
    case 4: return sum / d;
    case 5: return sum << e;
    }
    return -1;
}

int main(void) {
    over_aligned(3);
    growing(37);
    CHECK(huge(1 << 20) == 13 && twice(4) == 43 && threaded("001012") == 10);
    struct wide wide = {20, {[79] = 300}};
    CHECK(take_wide(1, wide, 4000) == 4321);
    CHECK((address)own_return() - (address)main < 4096);
    CHECK(by_last(1, 2, 3, 4, 5, 6, 7, 8, 4) == 9 && by_last(1, 2, 3, 4, 5, 6, 7, 8, 2) == 34);
    return DONE();
}
