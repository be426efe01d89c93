/* For _FORTIFY_SOURCE: formatting that aborts rather than overrun the room at its destination. */
#include "../internal.h"
#include "variadic.h"
#include <stdio.h>

int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format, va_list list)
{
    return vsnprintf(to, __within(size, room), format, list);
}

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list list)
{
    int length = vsnprintf(to, room, format, list);
    __within(length < 0 ? 0 : length + (size_t)1, room);
    return length;
}

int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...)
FORWARD(format, __vsnprintf_chk(to, size, level, room, format, list))

int __sprintf_chk(char *to, int level, size_t room, const char *format, ...)
FORWARD(format, __vsprintf_chk(to, level, room, format, list))
