/* Wide strings. */
#include <wchar.h>

size_t wcslen(const wchar_t *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t size)
{
    for (; size && *a && *a == *b; a++, b++)
        size--;
    return size ? (*a > *b) - (*a < *b) : 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, -1); }

wchar_t *wcscpy(wchar_t *to, const wchar_t *from)
{
    for (wchar_t *at = to; (*at++ = *from++);) {}
    return to;
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from)
{
    wcscpy(to + wcslen(to), from);
    return to;
}

wchar_t *wcschr(const wchar_t *text, wchar_t c)
{
    for (; *text != c; text++)
        if (!*text)
            return NULL;
    return (wchar_t *)text;
}
