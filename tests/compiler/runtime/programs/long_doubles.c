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
}

int main(int argc, char **argv)
{
    long double edges[] = {0, 1, -0.1L, LDBL_MAX, LDBL_MIN, LDBL_TRUE_MIN, LDBL_EPSILON, HUGE_VALL, 15.999L};
    for (int i = 0; i < COUNT(edges); i++)
        show(edges[i]);
    printf("%Lf\n", LDBL_MAX);
    for (int round = ROUNDS(150); round--;) {
        char text[64];
        Long whole = patterned(), fraction = next();
        int range = below(30) ? 100 : 10000;
        sprintf(text, "%llu.%llue%d", whole, fraction, (int)below(range) - range / 2);
        show(strtold(text, NULL));
    }
}
