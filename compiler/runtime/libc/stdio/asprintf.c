/* Formatting to new memory. */
#include "variadic.h"
#include <stdio.h>
#include <stdlib.h>

int vasprintf(char **text, const char *format, va_list list)
{
    va_list trial;
    va_copy(trial, list);
    int length = vsnprintf(NULL, 0, format, trial);
    va_end(trial);
    return length < 0 || !(*text = malloc(length + 1u)) ? -1 : vsprintf(*text, format, list);
}

int asprintf(char **text, const char *format, ...) FORWARD(format, vasprintf(text, format, list))
