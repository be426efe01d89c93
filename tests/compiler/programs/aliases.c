/* Memory that is reached in more ways than meet the eye. */
#include "check.h"
#include <setjmp.h>

#define KEEP __attribute__((noinline))

struct overlay {
    int before;
    union {
        unsigned whole;
        unsigned char bytes[4];
        struct { unsigned short low, high; };
    };
};
struct five { int numbers[5]; };

static int real = 1, pointed[2], *pointer = pointed;
extern int other_name __attribute__((alias("real")));
static _Thread_local int own;
static jmp_buf caught;

KEEP int through_members(struct overlay *one, struct overlay *same)
{
    one->high = 5;
    same->whole = 0x11223344;
    one->bytes[1] = 7;
    return one->high + same->low;
}

KEEP int through_names(int *mine)
{
    real = pointed[0] = own = 2;
    other_name = *pointer = *mine = 3;
    return real + pointed[0] + own;
}

KEEP int through_an_integer(void)
{
    int local = 1;
    *(int *)((__UINTPTR_TYPE__)&local ^ HIDE(0)) = 2;
    return local;
}

int near[4], far[4];

KEEP int from_another_object(__UINTPTR_TYPE__ offset)
{
    __UINTPTR_TYPE__ distance = (__UINTPTR_TYPE__)far - (__UINTPTR_TYPE__)near + offset;
    far[1] = 1;
    *(int *)((__UINTPTR_TYPE__)near + distance) = 2;
    return far[1];
}

static struct five swapped(struct five copy, struct five *original)
{
    original->numbers[1] = 77;
    return (struct five){{copy.numbers[1], copy.numbers[0], original->numbers[0]}};
}

__attribute__((pure)) KEEP int ends(const int *numbers) { return numbers[0] + numbers[2]; }
__attribute__((const)) KEEP int last(struct five five) { return five.numbers[4]; }

KEEP int between_quiet_calls(void)
{
    struct five five = {{1, 2, 3, 4, 5}};
    int sum = ends(five.numbers) + last(five);
    five.numbers[2] = 30;
    five.numbers[4] = 500;
    return sum + ends(five.numbers) + last(five);
}

KEEP int pointed_at(void) { return *pointer; }

KEEP int outlives_the_last_call(int place)
{
    int numbers[3] = {place, place + 1, place + 2};
    pointer = numbers + place % 3;
    return pointed_at();
}

KEEP int outlives_the_recursion(int depth, int *first)
{
    int here = depth;
    return depth ? outlives_the_recursion(depth - 1, first ? first : &here) : *first;
}

KEEP void leaves_midway(int *count, int turns)
{
    for (int i = 0; i < turns; i++) {
        ++*count;
        if (i == 3)
            longjmp(caught, 1);
    }
}

int main(void)
{
    static int count;
    struct overlay overlay;
    struct five five = {{1, 2}};
    CHECK(through_members(&overlay, HIDE(&overlay)) == 0x1122 + 0x0744);
    CHECK(through_names(&own) == 9);
    CHECK(through_an_integer() == 2);
    CHECK(from_another_object(HIDE(sizeof(int))) == 2);
    five = swapped(five, &five);
    CHECK(five.numbers[0] == 2 && five.numbers[1] == 1 && five.numbers[2] == 1);
    CHECK(between_quiet_calls() == 540);
    CHECK(outlives_the_last_call(HIDE(4)) == 5);
    CHECK(outlives_the_recursion(HIDE(4), 0) == 4);
    if (!setjmp(caught))
        leaves_midway(&count, HIDE(9));
    CHECK(count == 4);
    return failures;
}
