/* long double to text and back. x86 has one answer, and RISC-V another. */
#include "seeded.h"
#include <float.h>
#include <math.h>

static void show(long double value)
{
    char text[64];
    int exponent, precision = below(30);
    long double fraction = frexpl(value, &exponent), back;
    sprintf(text, "%.*Le", precision, value);
    sscanf(text, "%Lf", &back);
    printf("%La %.2La %Lg %s %La %La %d\n", value, value, value, text, back, fraction, exponent);
    long double size = fabsl(value), rest = modfl(value, &back);
    printf("%La %La %La %La %La %La", floorl(-value), ceill(value), roundl(value), rintl(value), rest, back);
    printf(" %La %La %La", sqrtl(size), sqrtl(1 + fabsl(fraction) * 0x1p-60L), fmodl(fminl(value, 1e40L), 0.1L));
    double a = fraction, b = from_bits(0x3ff0000000000000 | patterned() >> 12);
    printf(" %a %a %a\n", fma(a, b, -a * b), fma(b, 1 + 0x1p-52, -a * 0x1p-200), fmaf(a, b, 0x1p-60f));
}

int main(int argc, char **argv)
{
    long double edges[] = {0, 1, -0.1L, LDBL_MAX, LDBL_MIN, LDBL_TRUE_MIN, LDBL_EPSILON, HUGE_VALL, 15.999L};
    for (int i = 0; i < COUNT(edges); i++)
        show(edges[i]);
    printf("%Lf\n", LDBL_MAX);
    for (int round = ROUNDS(60); round--;) {
        char text[64];
        Long whole = patterned(), fraction = next();
        int range = below(30) ? 100 : 10000;
        sprintf(text, "%llu.%llue%d", whole, fraction, (int)below(range) - range / 2);
        show(strtold(text, NULL));
    }
}
