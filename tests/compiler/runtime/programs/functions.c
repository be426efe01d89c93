/* The mathematical functions on edge and seeded values: name, arguments, result and errno. */
#include "seeded.h"
#include <errno.h>
#include <math.h>

#define ONE(name) {#name, name, name##f}
static const struct { const char *name; double (*wide)(double); float (*narrow)(float); } unary[] = {
    ONE(fabs), ONE(floor), ONE(ceil), ONE(trunc), ONE(round), ONE(rint), ONE(logb), ONE(sqrt),
    ONE(cbrt), ONE(exp), ONE(exp2), ONE(expm1), ONE(log), ONE(log2), ONE(log10), ONE(log1p),
    ONE(sin), ONE(cos), ONE(tan), ONE(asin), ONE(acos), ONE(atan), ONE(sinh), ONE(cosh), ONE(tanh),
    ONE(asinh), ONE(acosh), ONE(atanh), ONE(erf), ONE(erfc), ONE(tgamma), ONE(lgamma),
};
static const struct { const char *name; double (*wide)(double, double); float (*narrow)(float, float); }
binary[] = {ONE(pow), ONE(atan2), ONE(hypot), ONE(fmod), ONE(remainder), ONE(nextafter), ONE(fdim)};

static const double edges[] = {
    0, -0., 1, -1, 0.5, -2.5, 3, -3, 10, 709.9, -745, 0x1p-1074, 0x1.fffffffffffffp1023,
    INFINITY, -INFINITY, NAN, M_PI, 1e22,
};

static double argument(int index)
{
    if (index < COUNT(edges))
        return edges[index];
    double unit = (double)(long long)next() * 0x1p-63;
    switch (below(7)) {
    case 0: return from_bits(next());
    case 1: return unit * 750;
    case 2: return unit * 30;
    case 3: return unit * 4;
    case 4: return 1 + unit / (1 << below(30));
    case 5: return unit / (1 << below(30));
    }
    return unit;
}

#define SHOW(suffix, name, x, y, call) \
    (errno = 0, result = call, printf("%s" suffix " %llx %llx %llx %d\n", name, bits_of(x), bits_of(y), \
                                      bits_of(result), errno))

int main(int argc, char **argv)
{
    double result;
    for (int round = 0, last = ROUNDS(40); round < COUNT(edges) * COUNT(edges) + last; round++) {
        int is_edge = round < COUNT(edges) * COUNT(edges);
        double x = argument(is_edge ? round % COUNT(edges) : round);
        double y = argument(is_edge ? round / COUNT(edges) : round);
        for (int i = 0; i < COUNT(unary) && (round < COUNT(edges) || !is_edge); i++) {
            SHOW("", unary[i].name, x, 0, unary[i].wide(x));
            SHOW("f", unary[i].name, (float)x, 0, unary[i].narrow(x));
        }
        for (int i = 0; i < COUNT(binary); i++) {
            SHOW("", binary[i].name, x, y, binary[i].wide(x, y));
            SHOW("f", binary[i].name, (float)x, (float)y, binary[i].narrow(x, y));
        }
    }
}
