/* Pointers, arrays, strings and declarators. */
#include "check.h"

static int grid[3][4] = {{0, 1, 2, 3}, {10, 11, 12, 13}, {20, 21, 22, 23}};
static int twice(int x) { return 2 * x; }
static int negative(int x) { return -x; }
static int (*choose(int which))(int) { return which ? twice : &negative; }
static int (*row(int index))[4] { return grid + index; }
static int corner(int rows[static const 3][4], int apply(int)) { return apply(rows[2][3]); }

int main(void)
{
    int *p = grid[1], **indirect = &p, (*table[])(int) = {twice, negative};
    struct { char bytes[12]; } items[4], *last = &items[3];
    const char *text = "a\0b" "\x41" "1";
    void *raw = items;
    unsigned char step = 2;

    CHECK(*p++ == 10 && *++p == 12 && p[-1] == 11 && 1[p] == 13 && **indirect == 12);
    CHECK(*(p -= step) == 10 && p + 4 == grid[2] && p > grid[0] && *(HIDE(-1ll) + p + 2) == 11);
    CHECK(last - items == 3 && items - last == -3 && (char *)last - (char *)items == 36);
    CHECK(raw + 12 == &items[1] && &*last == last && !!last && (last ? last : 0) == last);
    CHECK(sizeof grid == 12 * sizeof(int) && sizeof *row(0) == sizeof grid[0] && (*row(2))[1] == 21);
    CHECK(sizeof(0, grid) == sizeof(void *) && (int *)(&grid + 1) - 1 == &grid[2][3]);
    CHECK(choose(1)(4) == 8 && (**choose(0))(4) == -4 && table[HIDE(1)](3) == -3);
    CHECK(corner(grid, twice) == 46 && table[0] == twice && table[0] != table[1]);
    CHECK(text[2] == 'b' && text[3] == 'A' && text[4] == '1' && sizeof "a\0b" == 4 && *"" == 0);
    CHECK(sizeof u"\U0001F600" == 6 && U"é"[0] == 0xe9 && L"a" "b"[1] == 'b' && sizeof u8"é" == 3);
    CHECK((long)HIDE((char *)-1) == -1 && (long long)HIDE((char *)-16) == -16);
    CHECK(strcmp(__func__, "main") == 0 && sizeof __FUNCTION__ == 5);
    HAS_TYPE(1 ? p : (void *)0, int *);
    HAS_TYPE(1 ? (const int *)p : raw, const void *);
    return failures;
}
