/* Reading a format and its arguments, and every conversion but those of floating point. */
#include "format.h"
#include <errno.h>
#include <limits.h>
#include <string.h>

typedef unsigned long long Long;
enum { UNUSED, AN_INT, A_LONG_LONG, A_POINTER, A_DOUBLE, A_LONG_DOUBLE };
typedef union { long long integer; void *pointer; double real; long double long_real; } Argument;

/* Where a conversion's width, precision and value come from: 0 for nowhere, NEXT, or n of "n$". */
enum { NEXT = -1 };
typedef struct { int width, precision, value; } Places;

void __emit(Sink *sink, const char *text, size_t length)
{
    sink->total += length;
    while (length && (sink->room || sink->drain)) {
        if (!sink->room)
            sink->drain(sink);
        size_t count = length < sink->room ? length : sink->room;
        memcpy(sink->next, text, count);
        sink->next += count;
        sink->room -= count;
        text += count;
        length -= count;
    }
}

void __repeat(Sink *sink, char c, ssize_t count)
{
    char run[32];
    for (; count > 0; count -= sizeof run)
        __emit(sink, memset(run, c, sizeof run), count < (ssize_t)sizeof run ? count : sizeof run);
}

ssize_t __open_field(Sink *sink, const Conversion *how, const char *prefix, size_t length)
{
    size_t prefix_length = strlen(prefix);
    length += prefix_length;
    ssize_t padding = length < (size_t)how->width ? how->width - length : 0;
    if (!(how->flags & (LEFT | ZEROS)))
        __repeat(sink, ' ', padding);
    __emit(sink, prefix, prefix_length);
    if ((how->flags & (LEFT | ZEROS)) == ZEROS)
        __repeat(sink, '0', padding);
    return how->flags & LEFT ? padding : 0;
}

char *__digits(char *end, Long value, char letter)
{
    int shift = (letter | 32) == 'x' ? 4 : letter == 'o' ? 3 : (letter | 32) == 'b';
    const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    for (; shift && value; value >>= shift)
        *--end = digits[value & ((1 << shift) - 1)];
    for (; value > ULONG_MAX; value /= 10)
        *--end = '0' + value % 10;
    for (unsigned long word = value; word; word /= 10)
        *--end = '0' + word % 10;
    return end;
}

static void format_integer(Sink *sink, Conversion *how, Long value)
{
    char letter = how->letter, buffer[64], *end = buffer + sizeof buffer, prefix[3] = "";
    int unused = how->size == LONG_REAL ? 0 : 64 - 8 * how->size;
    if (letter == 'd' || letter == 'i') {
        value = (long long)(value << unused) >> unused;
        *prefix = value >> 63 ? '-' : how->flags & PLUS ? '+' : how->flags & SPACE ? ' ' : 0;
        value = value >> 63 ? -value : value;
    } else {
        value = value << unused >> unused;
    }
    char *start = __digits(end, value, letter);
    ssize_t zeros = (how->precision < 0 ? 1 : how->precision) - (end - start);
    if (zeros <= 0)
        zeros = how->flags & ALTERNATE && letter == 'o';
    if (how->flags & ALTERNATE && value && ((letter | 32) == 'x' || (letter | 32) == 'b')) {
        prefix[0] = '0';
        prefix[1] = letter;
    }
    if (how->precision >= 0)
        how->flags &= ~ZEROS;
    ssize_t padding = __open_field(sink, how, prefix, zeros + (end - start));
    __repeat(sink, '0', zeros);
    __emit(sink, start, end - start);
    __repeat(sink, ' ', padding);
}

static int format_text(Sink *sink, Conversion *how, const void *text, size_t length)
{
    how->flags &= ~ZEROS;
    ssize_t padding = __open_field(sink, how, "", length);
    if (!how->is_wide)
        __emit(sink, text, length);
    for (const wchar_t *at = text; how->is_wide && length--; at++) {
        if (*at & ~0x7f)
            return __fail(EILSEQ);
        __emit(sink, (const char *)at, 1);
    }
    __repeat(sink, ' ', padding);
    return 0;
}

static int format_string(Sink *sink, Conversion *how, const char *text)
{
    size_t length = 0, limit = how->precision < 0 ? -1 : how->precision;
    if (!text) {
        text = limit < 6 ? "" : "(null)";
        how->is_wide = 0;
    }
    while (length < limit && (how->is_wide ? ((const wchar_t *)text)[length] : text[length]))
        length++;
    return format_text(sink, how, text, length);
}

void __store_integer(void *to, int size, Long value)
{
    memcpy(to, &value, size == LONG_REAL ? 8 : size);
}

static int convert(Sink *sink, Conversion *how, int kind, const Argument *argument)
{
    if (kind >= A_DOUBLE) {
        const Format *format = kind == A_DOUBLE ? &__double_format : &__long_double_format;
        __format_real(sink, how, format, argument);
    } else if (how->letter == 's') {
        return format_string(sink, how, argument->pointer);
    } else if (how->letter == 'c') {
        return format_text(sink, how, argument, 1);
    } else if (how->letter == 'n') {
        __store_integer(argument->pointer, how->size, sink->total);
    } else if (how->letter == 'p') {
        if (!argument->pointer)
            return format_text(sink, how, "(nil)", 5);
        *how = (Conversion){how->flags | ALTERNATE, how->width, how->precision, 8, 0, 'x'};
        format_integer(sink, how, (size_t)argument->pointer);
    } else if (kind) {
        format_integer(sink, how, argument->integer);
    } else if (how->letter == '%') {
        __emit(sink, "%", 1);
    } else {
        return __fail(EINVAL);
    }
    return 0;
}

static int is_among(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

static int kind_of(const Conversion *how)
{
    if (is_among(how->letter, "diuxXobBc"))
        return how->letter == 'c' || (how->size > 0 && how->size < 8) ? AN_INT : A_LONG_LONG;
    if (is_among(how->letter, "spn"))
        return A_POINTER;
    if (is_among(how->letter, "fgeaFGEA"))
        return how->size == LONG_REAL ? A_LONG_DOUBLE : A_DOUBLE;
    return UNUSED;
}

static void fetch(Argument *argument, int kind, va_list *list)
{
    if (kind == AN_INT)
        argument->integer = va_arg(*list, int);
    else if (kind == A_LONG_LONG)
        argument->integer = va_arg(*list, long long);
    else if (kind == A_POINTER)
        argument->pointer = va_arg(*list, void *);
    else if (kind == A_DOUBLE)
        argument->real = va_arg(*list, double);
    else if (kind == A_LONG_DOUBLE)
        argument->long_real = va_arg(*list, long double);
}

static const char *read_number(const char *at, int *number)
{
    for (*number = 0; is_digit(*at); at++)
        *number = *number < INT_MAX / 10 ? *number * 10 + *at - '0' : INT_MAX;
    return at;
}

static const char *read_place(const char *at, int *place)
{
    const char *end = read_number(at, place);
    if (*end == '$' && *place)
        return end + 1;
    *place = NEXT;
    return at;
}

const char *__read_size(const char *at, Conversion *how)
{
    how->size = sizeof(int);
    how->is_wide = at[0] == 'l' && at[1] != 'l';
    if ((at[0] == 'h' || at[0] == 'l') && at[1] == at[0]) {
        how->size = at[0] == 'h' ? 1 : 8;
        at += 2;
    } else if (is_among(*at, "lzt")) {
        how->size = sizeof(long);
        at++;
    } else if (is_among(*at, "hLjq")) {
        how->size = *at == 'h' ? 2 : *at == 'L' ? LONG_REAL : 8;
        at++;
    }
    how->letter = *at;
    return at + (*at != 0);
}

/* From after the per cent sign. */
static const char *read_conversion(const char *at, Conversion *how, Places *places)
{
    static const char flags[] = "-+ #0'";
    how->flags = how->width = places->width = places->precision = 0;
    how->precision = -1;
    at = read_place(at, &places->value);
    for (const char *flag; *at <= '0' && (flag = memchr(flags, *at, sizeof flags - 1)); at++)
        how->flags |= 1 << (flag - flags);
    at = *at == '*' ? read_place(at + 1, &places->width) : read_number(at, &how->width);
    if (at[0] == '.' && at[1] == '*')
        at = read_place(at + 2, &places->precision);
    else if (at[0] == '.')
        at = read_number(at + 1, &how->precision);
    return __read_size(at, how);
}

/* A numbered argument can be reached only once the types of all before it are known. */
static int fetch_numbered(const char *at, Argument *numbered, va_list *list)
{
    char kinds[NL_ARGMAX + 1] = {0};
    int last = 0;
    while (*at) {
        if (*at++ != '%')
            continue;
        Conversion how;
        Places places;
        at = read_conversion(at, &how, &places);
        int used[] = {places.width, places.precision, kind_of(&how) ? places.value : 0};
        for (int i = 0; i < 3; i++) {
            if (used[i] == NEXT || used[i] > NL_ARGMAX)
                return __fail(EINVAL);
            kinds[used[i]] = i < 2 ? AN_INT : kind_of(&how);
            last = used[i] > last ? used[i] : last;
        }
    }
    for (int place = 1; place <= last; place++)
        fetch(&numbered[place], kinds[place] ? kinds[place] : AN_INT, list);
    return 0;
}

typedef struct {
    va_list list;
    int is_numbered;
    Argument numbered[NL_ARGMAX + 1]; /* The first holds one that was taken in turn. */
} Arguments;

static const Argument *take(Arguments *arguments, int place, int kind)
{
    if (place > 0 && arguments->is_numbered && kind)
        return &arguments->numbered[place];
    fetch(arguments->numbered, kind, &arguments->list);
    return arguments->numbered;
}

static int format_all(Sink *sink, const char *format, Arguments *arguments)
{
    for (const char *at = format;;) {
        const char *start = at;
        while (*at && *at != '%')
            at++;
        __emit(sink, start, at - start);
        if (sink->total > INT_MAX)
            return __fail(EOVERFLOW);
        if (!*at)
            return sink->total;
        Conversion how;
        Places places;
        at = read_conversion(at + 1, &how, &places);
        if (places.value > 0 && !arguments->is_numbered++)
            if (fetch_numbered(format, arguments->numbered, &arguments->list))
                return -1;
        if (places.width)
            how.width = take(arguments, places.width, AN_INT)->integer;
        if (places.precision)
            how.precision = take(arguments, places.precision, AN_INT)->integer;
        if (how.width < 0) {
            how.width = how.width == INT_MIN ? INT_MAX : -how.width;
            how.flags |= LEFT;
        }
        int kind = kind_of(&how);
        if (convert(sink, &how, kind, take(arguments, places.value, kind)))
            return -1;
    }
}

int __format(Sink *sink, const char *format, va_list list)
{
    Arguments arguments;
    arguments.is_numbered = 0;
    va_copy(arguments.list, list);
    int result = format_all(sink, format, &arguments);
    va_end(arguments.list);
    return result;
}
