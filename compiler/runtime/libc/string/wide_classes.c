/* Classes of wide characters, in the C locale. */
#include <ctype.h>
#include <string.h>
#include <wctype.h>

#define CLASSES(X) \
    X(alnum) X(alpha) X(blank) X(cntrl) X(digit) X(graph) \
    X(lower) X(print) X(punct) X(space) X(upper) X(xdigit)
#define DEFINE(name) int isw##name(wint_t c) { return c < 128 && is##name(c); }
#define LIST(name) {#name, isw##name},

CLASSES(DEFINE)

static const struct {
    const char *name;
    int (*test)(wint_t);
} classes[] = {CLASSES(LIST)};
static const int to_lower, to_upper;

wint_t towlower(wint_t c) { return c < 128 ? tolower(c) : c; }
wint_t towupper(wint_t c) { return c < 128 ? toupper(c) : c; }
int iswctype(wint_t c, wctype_t class) { return class && classes[class - 1].test(c); }

wctype_t wctype(const char *name)
{
    wctype_t class = sizeof classes / sizeof *classes;
    while (class && strcmp(classes[class - 1].name, name))
        class--;
    return class;
}

wctrans_t wctrans(const char *name)
{
    return !strcmp(name, "tolower") ? &to_lower : !strcmp(name, "toupper") ? &to_upper : NULL;
}

wint_t towctrans(wint_t c, wctrans_t change)
{
    return change == &to_lower ? towlower(c) : change == &to_upper ? towupper(c) : c;
}
