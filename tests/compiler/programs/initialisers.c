/* The same initialisers for static and automatic objects, and compound literals. */
#include "check.h"

struct inner { short a, b[2]; };
struct outer { char name[4]; struct inner in[2]; union { int i; char c; } u; int *p; int bits : 5; };
static int target[4];

#define EXERCISE(function, storage) \
    static void function(void) \
    { \
        storage struct outer flat = {"abcd", 1, 2, 3, 4, 5, 6, 7, target + 2, -3}; \
        storage struct outer named = {.in[1].b = {8}, {.c = 9}, .name[1] = 'x', 'y', .bits = 2}; \
        storage int sparse[] = {[5] = 1, 2, [1 ... 3] = 7, [2] = 0}; \
        storage struct inner old[2] = {[1] {b: {1, 2}}}; \
        storage char text[] = {"hi"}, padded[300] = "z", *words[] = {"one", &"two"[1]}; \
        storage double scalar = {1 / 2 + 0.5}; \
        storage __WCHAR_TYPE__ wide[] = L"wé"; \
        CHECK(memcmp(flat.name, "abcd", 4) == 0 && flat.in[1].a == 4 && flat.in[1].b[1] == 6); \
        CHECK(flat.u.i == 7 && flat.p == &target[2] && flat.bits == -3); \
        CHECK(named.in[1].b[0] == 8 && !named.in[1].b[1] && !named.in[0].a && named.u.c == 9); \
        CHECK(memcmp(named.name, "\0xy", 4) == 0 && !named.p && named.bits == 2); \
        CHECK(COUNT(sparse) == 7 && sparse[1] == 7 && !sparse[2] && !sparse[4] && sparse[6] == 2); \
        CHECK(old[1].b[1] == 2 && sizeof text == 3 && padded[0] == 'z' && !padded[299]); \
        CHECK(strcmp(words[1], "wo") == 0 && scalar == 0.5 && COUNT(wide) == 3 && wide[1] == 0xe9); \
    }

EXERCISE(statics, static)
EXERCISE(automatics, auto)

static void soil_stack(void)
{
    char junk[2000];
    memset(junk, -1, sizeof junk);
}

static struct { int count; short items[]; } flexible = {2, {3, 4}};
static int *literal = (int[]){1, 2, 3} + 1;
static void *self = &self;
int tentative, tentative;
int tentative = 4;

int main(void)
{
    int next = 0;
    statics();
    soil_stack();
    automatics();
    for (int i = 0; i < 2; i++) {
        struct inner part = {i, {[1] = i + 1}}, whole[2] = {part, [1].a = next++};
        int *fresh = (int[3]){i}, same[3] = {[0 ... 2] = next++};
        CHECK(whole[0].b[1] == i + 1 && whole[1].a == 2 * i && !whole[1].b[0] && !fresh[2]);
        CHECK(same[0] == 2 * i + 1 && same[2] == same[0]);
        whole[1].b[0] = fresh[2] = 5;
    }
    CHECK(flexible.items[1] == 4 && ++*literal == 3 && self == &self && tentative == 4);
    CHECK(++(int){4} == 5 && sizeof (char[]){1, 2} == 2);
    return failures;
}
