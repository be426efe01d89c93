/* Short copies, and the library's word-wise string functions, at every size and alignment. */
#include <string.h>
#include "check.h"

static unsigned char got[160], wanted[160];

static void fill(void)
{
    for (int i = 0; i < 160; i++)
        ((volatile unsigned char *)got)[i] = wanted[i] = i * 7 % 251 + 1;
}

static int differs(void)
{
    int found = 0;
    for (int i = 0; i < 160; i++)
        found |= ((volatile unsigned char *)got)[i] != wanted[i];
    return found;
}

static void expect_move(int to, int from, int size)
{
    fill();
    for (int i = 0; i < size; i++)
        wanted[to + i] = ((volatile unsigned char *)got)[from + i];
}

static void try_library(int to, int from, int size)
{
    expect_move(to + 80, from, size);
    CHECK(memcpy(got + to + 80, got + from, size) == got + to + 80 && !differs());
    CHECK(memcmp(got + to + 80, got + from, size) == 0);
    got[to + 80 + size] = got[from + size] = 0;
    CHECK(strlen((char *)got + from) == size && !strcmp((char *)got + to + 80, (char *)got + from));
    CHECK(memchr(got + from, 0, size + 1) == got + from + size && !memchr(got + from, 0, size));
    got[from + size] = 200;
    CHECK(strcmp((char *)got + to + 80, (char *)got + from) < 0);
    CHECK(memcmp(got + from, got + to + 80, size + 9) > 0);
    expect_move(to, from, size);
    CHECK(memmove(got + to, got + from, size) == got + to && !differs());
    for (int i = 0; i < size; i++)
        ((volatile unsigned char *)wanted)[to + i] = 0x80 + from;
    CHECK(memset(got + to, 0x180 + from, size) == got + to && !differs());
}

#define TRY_STRUCT(n) { \
    typedef struct __attribute__((may_alias)) { char bytes[n]; } Part; \
    expect_move(81, 2, n); \
    *(Part *)(got + 81) = *(Part *)(got + 2); \
    CHECK(!differs()); \
    for (int i = 0; i < n; i++) \
        ((volatile unsigned char *)wanted)[3 + i] = 0; \
    *(Part *)(got + 3) = (Part){0}; \
    CHECK(!differs()); }

int main(void)
{
    for (int size = 0; size < 70; size += size < 18 ? 1 : 7)
        for (int to = 0; to < 9; to++)
            for (int from = 0; from < 9; from++)
                try_library(to, from, size);
    TRY_STRUCT(5) TRY_STRUCT(7) TRY_STRUCT(9) TRY_STRUCT(13) TRY_STRUCT(16) TRY_STRUCT(19)
    TRY_STRUCT(27) TRY_STRUCT(70)
    return DONE();
}
