/* Bit-fields: their values, and that their neighbours keep theirs. */
#include "check.h"

struct flags { unsigned low : 3; int middle : 5; _Bool on : 1; unsigned : 0; unsigned whole : 32; };
struct beside { char before; int field : 12; char after; };
struct __attribute__((packed)) straddling {
    unsigned a : 7;
    unsigned long long b : 64;
    int c : 31;
    long long d : 41;
    unsigned char e : 3;
};
struct wide { unsigned long long count : 40; long long small : 4; enum { OFF, ON = 3 } mode : 2; };

static struct flags made(int middle) { return (struct flags){1, middle, 1, 7}; }

static void straddle(volatile struct straddling *s)
{
    s->b = 0xfedcba9876543210;
    s->c = -5;
    s->d = -0xff00000001;
    s->a = 0x55;
    s->e = 13;
    CHECK(s->a == 0x55 && s->b == 0xfedcba9876543210 && s->c == -5);
    CHECK(s->d == -0xff00000001 && s->e == 5);
}

int main(void)
{
    struct flags f = {9, 17, 2, -1};
    volatile struct flags device = f;
    struct beside b = {1, -1, 2};
    struct straddling s;
    static struct wide w = {0xffffffffff, -8, ON};

    CHECK(f.low == 1 && f.middle == -15 && f.on == 1 && f.whole == 0xffffffff && sizeof f == 8);
    CHECK((f.low = 15) == 7 && f.low++ == 7 && f.low == 0 && --f.low == 7 && f.middle == -15);
    CHECK((f.middle -= 2) == 15 && ++f.middle == -16 && (f.on = 4) == 1 && f.low - 8 < 0);
    CHECK((f.low /= -1) == 1 && made(-3).middle == -3 && made(0).whole == 7);
    device.middle += 1;
    CHECK(device.low == 1 && device.middle == -14 && device.on);
    b.field = 0x800;
    CHECK(b.before == 1 && b.field == -2048 && b.after == 2);
    memset(&s, 0, sizeof s);
    straddle(&s);
    memset(&s, -1, sizeof s);
    straddle(&s);
    CHECK(sizeof s == 19 && ((unsigned char *)&s)[18] == 0xfe);
    CHECK(w.count + 1 == 0 && w.small == -8 && w.mode == ON && ++w.count == 0 && w.small-- == -8);
    CHECK(w.small == 7 && w.mode == ON);
    return failures;
}
