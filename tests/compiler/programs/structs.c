/* Structs and unions as objects and as values. */
#include "check.h"

typedef struct { int x, y; } Point;
typedef struct { char tag; double weight; short tail[3]; } Mixed;
typedef struct { long items[40]; } Large;
typedef struct __attribute__((packed)) { char c; int i; Point p; double d; short s; } Packed;
struct node { struct node *next; union { int whole; struct { short low, high; }; }; char rest[]; };
struct empty {};

static Point point(int x, int y) { return (Point){x, y}; }
static Point swapped(Point p) { int x = p.x; p.x = p.y; p.y = x; return p; }
static int dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
static Mixed heavier(Mixed m, struct empty e, float by) { m.weight += by; m.tail[2]++; return m; }
static struct empty nothing(void) { return (struct empty){}; }

static Large shared;
static Large reversed(void)
{
    Large result;
    for (int i = 0; i < 40; i++) result.items[i] = shared.items[39 - i];
    return result;
}

static void values(void)
{
    Point a = {1, 2}, b, c;
    volatile Point device = a;
    Mixed m = {'m', 1.5, {1, 2, 3}};
    c = b = a;
    a = swapped(a);
    CHECK(a.x == 2 && b.x == 1 && c.y == 2 && dot(device, a) == 4);
    CHECK(dot(point(1, 2), swapped(point(3, 4))) == 10 && point(5, 6).y + point(7, 8).x == 13);
    CHECK((HIDE(0) ? a : point(9, 9)).x == 9 && (a, b).x == 1 && (c = a).y == 1);
    CHECK(dot(({ a.x = 1; a; }), ({ b.x = 5; b; })) == 7);
    CHECK(heavier(m, nothing(), 1).tail[2] == 4 && heavier(m, nothing(), 1).weight == 2.5);
    CHECK(m.tail[2] == 3 && sizeof(struct empty) == 0);
    for (int i = 0; i < 40; i++) shared.items[i] = i;
    shared = reversed();
    CHECK(shared.items[0] == 39 && shared.items[39] == 0 && reversed().items[5] == 5);
}

static void layouts(void)
{
    Packed packed[2] = {{1, 2, {3, 4}, 5, -6}}, *p = &packed[1];
    struct node node = {&node, {0x20001}};
    union { float f; unsigned bits; unsigned char bytes[4]; } pun = {1};
    _Alignas(64) char aligned[3];
    struct { char c; _Alignas(16) char d; } spaced;
    *p = packed[0];
    p->i += 0x1000000;
    p->p = swapped(p->p);
    p->d *= 2;
    CHECK(sizeof(Packed) == 23 && p->i == 0x1000002 && p->p.x == 4 && p->d == 10 && p->s == -6);
    CHECK(node.next->next->high == 2 && node.low == 1 && __builtin_offsetof(Mixed, tail[1]) % 4 == 2);
    CHECK(__builtin_offsetof(struct node, rest) == sizeof(void *) + 4);
    CHECK(pun.bits == 0x3f800000 && pun.bytes[3] == 0x3f && ((__typeof__(pun))2.f).bits == 1 << 30);
    CHECK((unsigned long)HIDE(&aligned[0]) % 64 == 0 && sizeof spaced == 32);
}

#pragma pack(push, 2)
struct two { char c; int i; };
#pragma pack(pop)
struct four { char c; int i; };

int main(void)
{
    values();
    layouts();
    CHECK(sizeof(struct two) == 6 && sizeof(struct four) == 8);
    return failures;
}
