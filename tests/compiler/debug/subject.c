/* A program to be debugged. The tests find lines by the words in their comments. */
#include <stddef.h>

enum colour { RED, GREEN = 5, BLUE = -2 };
enum { LIMIT = 40 };
typedef struct node {
    int key;
    struct node *next;
    unsigned small : 3;
    int wide : 12;
    union { float real; unsigned bits; };
} node;
typedef const char *text;
struct big { long cells[9]; };
struct pair { short x, y; };

int counter = 7;
static double scale = 1.5;
const text names[2] = {"one", "two"};
int (*hook)(int, ...);
volatile int sink;

__attribute__((noinline)) int leaf(int depth)
{
    sink = depth; /* leaf */
    return depth + sink;
}

static inline int twice(int counter)
{
    int doubled = leaf(counter) * 2; /* twice */
    return doubled + sink;
}

__attribute__((noinline)) int middle(struct big big, struct pair pair, char letter, long long wide)
{
    static int calls;
    size_t length = pair.y; /* first */
    int grid[length][2];
    _Alignas(64) int aligned = 99;
    node last = {2, 0, 5, -100, {0.5f}}, first = {1, &last};
    enum colour colour = BLUE;
    int total = 0;
    for (int i = 0; i < 3; i++) {
        int total = i * 10;
        grid[i][0] = total; /* inner */
        grid[i][1] = i;
    }
    calls++;
    total += twice(grid[2][0]) + big.cells[8] + letter + wide; /* outer */
    return total + first.next->key + colour + aligned + calls + LIMIT;
}

int old(a, b) float b; char a; { return a + b; }

int main(void)
{
    struct big big = {{1, 2, 3, 4, 5, 6, 7, 8, 9}}; /* main */
    struct pair pair = {-1, 3};
    scale *= middle(big, pair, 'x', 1LL << 40); /* call */
    return old('a', 2.5f) + scale < 0;
}
