/* The body of a function that hands its variable arguments to another as `list`. */
#pragma once
#include <stdarg.h>

#define FORWARD(last, call) \
    { \
        va_list list; \
        va_start(list, last); \
        int result = call; \
        va_end(list); \
        return result; \
    }
