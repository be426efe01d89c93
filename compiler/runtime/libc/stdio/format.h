/* The engine of the printf family. */
#pragma once
#include "../stdlib/real.h"
#include <stdarg.h>

/* Text goes to `next`. When `room` runs out it is drained, or without `drain` only counted. */
typedef struct Sink {
    char *next;
    size_t room, total;
    void (*drain)(struct Sink *);
} Sink;

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };

typedef struct {
    int flags, width, precision; /* A precision that is not given is negative. */
    int size;                    /* Of an integer. LONG_REAL for L. */
    int is_wide;                 /* Has it one l? */
    char letter;
} Conversion;

enum { LONG_REAL = -1 };

INTERNAL int __format(Sink *sink, const char *format, va_list arguments);
INTERNAL void __format_real(Sink *sink, Conversion *how, const Format *format, const void *value);
INTERNAL void __emit(Sink *sink, const char *text, size_t length);
INTERNAL void __repeat(Sink *sink, char c, ssize_t count);
/* Starts a field whose body has `length` characters, and gives the spaces that must follow it. */
INTERNAL ssize_t __open_field(Sink *sink, const Conversion *how, const char *prefix, size_t length);
/* Writes backwards from `end`, and gives the start. Zero has no digits. */
INTERNAL char *__digits(char *end, unsigned long long value, char letter);
/* Reads h, l and the like, for scanf too. */
INTERNAL const char *__read_size(const char *at, Conversion *how);
INTERNAL void __store_integer(void *to, int size, unsigned long long value);
