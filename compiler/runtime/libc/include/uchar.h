/* The types of UTF-16 and UTF-32 literals. */
#ifndef _UCHAR_H
#define _UCHAR_H
#include <bits/common.h>

typedef unsigned short char16_t;
typedef unsigned char32_t;
#endif
