/* The C locale, whose characters are ASCII's and take one byte each. */
#include "../internal.h"
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

char *setlocale(int category, const char *name)
{
    int is_known = !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX");
    return is_known && category >= 0 && category <= LC_ALL ? "C" : NULL;
}

struct lconv *localeconv(void)
{
    enum { NO = CHAR_MAX };
    static struct lconv conventions = {
        ".", "", "", "", "", "", "", "", "", "",
        NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO,
    };
    return &conventions;
}

int mbtowc(wchar_t *wide, const char *bytes, size_t size)
{
    if (!bytes)
        return 0;
    if (!size || *bytes & 0x80)
        return __fail(EILSEQ);
    if (wide)
        *wide = *bytes;
    return *bytes != 0;
}

int mblen(const char *bytes, size_t size) { return mbtowc(NULL, bytes, size); }

int wctomb(char *bytes, wchar_t wide)
{
    if (!bytes)
        return 0;
    if (wide & ~0x7f)
        return __fail(EILSEQ);
    *bytes = wide;
    return 1;
}

#define CONVERTER(name, To, From) \
    size_t name(To *to, const From *from, size_t room) \
    { \
        size_t count = 0; \
        for (; !to || count < room; count++) { \
            if (from[count] & ~0x7f) \
                return __fail(EILSEQ); \
            if (to) \
                to[count] = from[count]; \
            if (!from[count]) \
                break; \
        } \
        return count; \
    }

CONVERTER(mbstowcs, wchar_t, char)
CONVERTER(wcstombs, char, wchar_t)
