/* Variable-length arrays and alloca: their sizes, and that the stack is given back. */
#include "check.h"

static int trace(int n, int m, int matrix[*][*]);
static int trace(int n, int m, int matrix[n][m])
{
    int sum = 0;
    for (int i = 0; i < n; i++) sum += matrix[i][i];
    return sum + sizeof *matrix;
}

static char *seen;
static void is_at_one_place(char *array)
{
    CHECK(!seen || seen == array);
    seen = array;
}

static void leave_by_each_way(int n)
{
    int turn = 0;
    seen = 0;
again:
    for (; turn < 12; turn++) {
        char array[n];
        is_at_one_place(memset(array, turn, n));
        if (turn % 4 == 0) continue;
        if (turn % 4 == 1) { char inner[n]; inner[0] = turn++; goto again; }
        if (turn % 4 == 2) break;
    }
    if (turn++ < 12) goto again;
}

static void jump_back_over(int n)
{
    int turn = 0;
    seen = 0;
before:;
    char array[n];
    is_at_one_place(array);
    if (++turn < 3) goto before;
}

static int nine(int a, int b, int c, int d, int e, int f, int g, int h, int i) { return a + i; }

int main(void)
{
    int n = 3;
    typedef int Row[n++];
    Row matrix[n], *row = matrix;
    char *blocks[3];
    n = 100;
    CHECK(sizeof(Row) == 12 && sizeof matrix == 48 && &matrix[3] - row == 3);
    for (int i = 0; i < 4; i++, row++)
        for (int j = 0; j < 3; j++) (*row)[j] = 10 * i + j;
    CHECK(trace(3, 3, matrix) == 45 && sizeof(char[n][2]) == 200 && row[-1][2] == 32);
    CHECK(sizeof *(char (*)[n + 1])0 == 101 && ({ char a[n]; a[1] = 4; a[1]; }) == 4);
    leave_by_each_way(1000);
    jump_back_over(1000);
    for (int i = 0; i < 3; i++) blocks[i] = memset(__builtin_alloca(n), i, n);
    CHECK(nine(1, 0, 0, 0, 0, 0, 0, 0, 2) == 3 && blocks[0][99] == 0 && blocks[2][0] == 2);
    _Alignas(64) char aligned[n];
    CHECK((unsigned long)HIDE(&aligned[0]) % 64 == 0 && matrix[3][2] == 32);
    return failures;
}
