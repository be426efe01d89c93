/* Variables that stay in registers, in spill slots and in the frame. */
struct box { int cells[5]; };
volatile int sink;
const char *volatile kept;

__attribute__((noipa)) void note(int seen)
{
    sink = seen;
}

static int squared(int side)
{
    int square = side * side;
    note(square);
    return square + side * sink;
}

__attribute__((noipa)) float walk(int count, const char *text, float scale, struct box box)
{
    char name[4] = "hi";
    int total = 0, limit = 42;
    kept = name;
    for (int i = 0; i < count; i++) {
        total += squared(i) + text[i] - i;
        sink = i;
    }
    return total * scale + box.cells[sink] + limit + text[sink];
}

__attribute__((noipa)) int gcd(int a, int b)
{
    if (b == 0)
        return a;
    note(a);
    return gcd(b, a % b);
}

int main(void)
{
    struct box box = {{1, 2, 3, 4, 5}};
    return walk(4, "abcd", 1.5, box) + gcd(21, 6) < 0;
}
