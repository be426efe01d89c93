/* Formatting to memory. */
#include "format.h"
#include "variadic.h"
#include <stdio.h>

int vsnprintf(char *to, size_t room, const char *format, va_list list)
{
    Sink sink = {to, room ? room - 1 : 0};
    int result = __format(&sink, format, list);
    if (room)
        *sink.next = 0;
    return result;
}

int vsprintf(char *to, const char *format, va_list list) { return vsnprintf(to, -1, format, list); }
int sprintf(char *to, const char *format, ...) FORWARD(format, vsnprintf(to, -1, format, list))

int snprintf(char *to, size_t room, const char *format, ...)
FORWARD(format, vsnprintf(to, room, format, list))
