/* strtod, strtol and scanf. */
#include "seeded.h"
#include <errno.h>

static void parse(const char *text)
{
    char *end;
    errno = 0;
    double wide = strtod(text, &end);
    printf("%.40s: %llx %d %d", text, bits_of(wide), (int)(end - text), errno);
    printf(" %llx", bits_of(strtof(text, NULL)));
    for (const char *base = "\1\3\11\13\21\45"; *base; base++) {
        errno = 0;
        long long value = strtoll(text, &end, *base - 1);
        printf(" %lld/%d/%d", value, (int)(end - text), errno);
        printf("/%llu", strtoull(text, NULL, *base - 1));
    }
    puts("");
}

static void scan(const char *text, const char *format)
{
    Long slots[4][4] = {{0}};
    printf("%s by %s: %d", text, format, sscanf(text, format, slots[0], slots[1], slots[2], slots[3]));
    for (int i = 0; i < 4; i++)
        printf(" %llx", slots[i][0]);
    puts("");
}

int main(int argc, char **argv)
{
    static char text[20000];
    const char *edges[] = {
        "", "-", ".", "-.e1", "0x", "0x.p1", "1e", "1e+", " \t+1.5x", "-0", "0x1.8p1", "0X.8P-1074",
        "0x1.fffffffffffff8p1023", "0x1.00000000000008000000000000000000000000001p0", "inf", "-INFINITY",
        "infinit", "nan", "nan(x_1)", "nan(", "1e309", "1e-400", "4.9e-324", "2.4703282292062327e-324",
        "2.4703282292062328e-324", "1.7976931348623158e308", "1.7976931348623159e308", "1e99999999999",
        "0e99999999999", "9007199254740993", "9007199254740993.0000000000000000001", "0.000", "1.2.3",
        "9223372036854775807", "9223372036854775808", "-9223372036854775809", "18446744073709551616",
        "-18446744073709551615", "0777", "08", "zz", "1e23", "8.5e-46", "100000000000000000000e-20",
    };
    for (int i = 0; i < COUNT(edges); i++)
        parse(edges[i]);
    memset(text, '0', 15000);
    memcpy(text, "9007199254740993.", 17);
    parse(text);
    text[15000] = '1';
    parse(text);
    for (int round = ROUNDS(300); round--;) {
        Long bits = patterned(), digits = patterned();
        int precision = below(25), exponent = (int)below(700) - 350;
        sprintf(text, "%.*e", precision, from_bits(bits));
        parse(text);
        sprintf(text, "%llue%d", digits, exponent);
        parse(text);
        sprintf(text, "0x%llx.%llxp%d", digits, bits, 3 * exponent);
        parse(text);
        /* Exactly halfway between two floats, and just above. */
        int length = sprintf(text, "%.160f", from_bits((900ull + below(200)) << 52 | (bits >> 40 | 1) << 28));
        parse(text);
        text[length - 1] = '1';
        parse(text);
    }
    const char *cases[][2] = {
        {"12 -0x1f 017 0x", "%d %i %i %x"}, {"123456", "%2d%3hhd%n%d"}, {"", "%d"}, {"  ", " %c"},
        {"x", "%d"}, {"1,2", "%d;%d"}, {"1.5 -2e3 inf", "%f %lf %lg"}, {"0x1p4 .5e", "%la %lf"},
        {"ab cd", "%s%c%2c"}, {"abc]-d", "%[a-b]%[]c]%[^d]"}, {"5 % 6", "%d%%%d"}, {"1 2 3", "%*d %hd %lld"},
        {"7 8", "%2$d %1$d"}, {"-", "%d"}, {"1", "%d %d"}, {"-1", "%u"}, {"abcdef", "%3s%n"},
        {"a", "b"}, {"", "a"}, {"1e5x", "%3f%c"}, {"0x10", "%p"}, {"line\nnext", "%[^\n]%*c%s"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        scan(cases[i][0], cases[i][1]);
}
