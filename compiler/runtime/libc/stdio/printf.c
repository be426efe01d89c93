/* printf. */
#include "variadic.h"
#include <stdio.h>

int printf(const char *format, ...) FORWARD(format, vfprintf(stdout, format, list))
