/* Conditions, loops, switches and jumps. */
#include "check.h"

static int calls;
static int counted(int value) { return calls++, value; }

static int classify(unsigned x)
{
    switch (x) {
    default: return 0;
    case 0: case 1: x += 10; __attribute__((fallthrough));
    case 2: return x + 1;
    case 3: case 4: case 6: break;
    case 'a' ... 'z': return 'a';
    case 0x7ffffff0 ... 0x80000010: return -2;
    case 0xffffffff: return -3;
    }
    return -1;
}

static int wide(long long x)
{
    switch (x) {
    case -1: return 1;
    case 0xffffffff: return 2;
    case 1ll << 40: return 3;
    }
    return 0;
}

static void copy(char *to, const char *from, int count)
{
    int turns = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--turns);
    }
}

static int into_dead_code(int way)
{
    int sum = 0;
    if (0) {
    again:
        sum += 100;
        return sum;
    }
    if (way) goto inside;
    while (0) {
        sum += 1000;
    inside:
        sum++;
    }
    switch (2) {
    case 1: back: sum += 10; break;
    case 2: goto back;
    }
    goto again;
}

static int interpret(const char *code)
{
    static const void *const steps[] = {&&stop, &&add, &&twice};
    static const int distances[] = {&&add - &&add, &&twice - &&add};
    int value = 0;
    goto *steps[(int)*code++];
add: value++; goto *steps[(int)*code++];
twice: value *= 2; goto *steps[(int)*code++];
stop:
    return &&add + distances[1] == &&twice ? value : -1;
}

static void loops(void)
{
    int sum = 0, i = 0;
    for (int a = 0; a < 5; a++) {
        if (a == 1) continue;
        for (int a = 0;; a++) {
            switch (a) { case 0: continue; case 1: break; }
            if (a > 2) break;
            sum += a;
        }
    }
    CHECK(sum == 12);
    do { if (i++ < 5) continue; i = 100; } while (i < 3);
    CHECK(i == 3);
    while (i--) sum++;
    CHECK(sum == 15 && i == -1);
    if (sum) if (!sum) i = 1; else i = 2;
    CHECK(i == 2);
    switch (sum) i = 3;
    switch (sum) { int hidden; default: hidden = i; i = hidden + 5; }
    CHECK(i == 7);
}

int main(void)
{
    char text[8] = "";
    CHECK((counted(0) && counted(1)) == 0 && (counted(2) || counted(0)) == 1 && calls == 2);
    CHECK((counted(0) || (counted(3) && !counted(0))) && calls == 5);
    CHECK((counted(0) ? 1 : counted(0) ? 2 : counted(1) ? 3 : counted(4)) == 3 && calls == 8);
    CHECK((counted(7) ?: 9) == 7 && (counted(0) ?: 9) == 9 && calls == 10);
    CHECK((counted(1) && 0) == 0 && counted(5) * 0 == 0 && calls == 12);
    calls ? (void)counted(0) : (void)0;
    CHECK(calls == 13 && !(char)HIDE(256) && (HIDE(1ll << 32) ? 1 : 0));
    CHECK(classify(1) == 12 && classify(2) == 3 && classify(4) == -1 && classify(5) == 0);
    CHECK(classify('q') == 'a' && classify(0x7fffffff) == -2 && classify(0x80000000) == -2);
    CHECK(classify(0x80000011) == 0 && classify(-1) == -3);
    CHECK(wide(-1) == 1 && wide(0xffffffff) == 2 && wide(1ll << 40) == 3 && wide(0) == 0);
    copy(text, "abcdefg", 5);
    CHECK(strcmp(text, "abcde") == 0);
    CHECK(into_dead_code(0) == 110 && into_dead_code(1) == 111);
    CHECK(interpret("\1\2\1\2\2") == 12);
    loops();
    return failures;
}
