/* Wide strings. There are no wide streams. */
#ifndef _WCHAR_H
#define _WCHAR_H
#include <bits/common.h>

#define __need_wint_t
#include <stddef.h>

#define WEOF 0xffffffffu

size_t wcslen(const wchar_t *);
int wcscmp(const wchar_t *, const wchar_t *), wcsncmp(const wchar_t *, const wchar_t *, size_t);
wchar_t *wcscpy(wchar_t *, const wchar_t *), *wcscat(wchar_t *, const wchar_t *);
wchar_t *wcschr(const wchar_t *, wchar_t);
#endif
