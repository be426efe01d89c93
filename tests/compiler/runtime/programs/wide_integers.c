/* x86-64's 128-bit integers, and conversions between its two long floating types. */
#include "seeded.h"

typedef unsigned __int128 Wide;

static void show(Wide value) { printf(" %llx:%llx", (Long)(value >> 64), (Long)value); }
static Wide make(void) { Wide high = below(4) ? patterned() : 0; return high << 64 | patterned(); }

int main(int argc, char **argv)
{
    for (int round = ROUNDS(1000); round--; puts("")) {
        Wide a = make(), b = make(), bits = 0;
        if (b && b != (Wide)-1) {
            show(a / b), show(a % b);
            show((__int128)a / (__int128)b), show((__int128)a % (__int128)b);
        }
        printf(" %a %a %La", (float)a, (double)(__int128)a, (long double)a);
        show((double)(a >> 1)), show((__int128)(float)((__int128)a / 2));
        show((long double)(a >> 1)), show((_Float128)(a >> 1));
        _Float128 quad;
        memcpy(&quad, &b, 16);
        long double extended = quad;
        memcpy(&bits, &extended, 10);
        show(bits);
        quad = extended;
        memcpy(&bits, &quad, 16);
        show(bits);
    }
}
