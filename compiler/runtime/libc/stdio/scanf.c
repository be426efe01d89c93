/* The scanf family. A number's characters are gathered, and strtol or strtod converts them. */
#include "format.h"
#include "variadic.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *stream; /* Or, if that is null, `text`. */
    const char *text;
    size_t taken, width; /* The width is what the present field may still take. */
    char *field;         /* What has been accepted of it. */
    size_t length, room;
    char small[64];
} Scanner;

enum { DONE, MISMATCH, NO_INPUT };

static int peek(Scanner *s)
{
    if (!s->width)
        return EOF;
    if (s->stream)
        return ungetc(fgetc(s->stream), s->stream);
    return s->text[s->taken] ? (unsigned char)s->text[s->taken] : EOF;
}

static int advance(Scanner *s)
{
    s->width--;
    s->taken++;
    return s->stream ? fgetc(s->stream) : (unsigned char)s->text[s->taken - 1];
}

static void skip_space(Scanner *s)
{
    for (s->width = -1; is_space(peek(s));)
        advance(s);
}

/* Moves the next character into the field. */
static int keep(Scanner *s)
{
    if (s->length + 1 == s->room) {
        char *grown = malloc(2 * s->room);
        if (!grown)
            return 0;
        memcpy(grown, s->field, s->room);
        if (s->field != s->small)
            free(s->field);
        s->field = grown;
        s->room *= 2;
    }
    s->field[s->length++] = advance(s);
    s->field[s->length] = 0;
    return 1;
}

static int accept(Scanner *s, const char *set)
{
    int c = peek(s);
    return c > 0 && strchr(set, c) && keep(s);
}

static int accept_word(Scanner *s, const char *word)
{
    for (; *word; word++)
        if ((peek(s) | 32) != *word || !keep(s))
            return 0;
    return 1;
}

static int accept_digits(Scanner *s, unsigned base)
{
    int any = 0;
    while (digit_value(peek(s)) < base && keep(s))
        any = 1;
    return any;
}

static int scan_integer(Scanner *s, const Conversion *how, void *to)
{
    char letter = how->letter == 'p' ? 'x' : how->letter | 32;
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'i' ? 0 : 10;
    accept(s, "+-");
    int has_zero = accept(s, "0");
    if (has_zero && base % 16 == 0 && accept(s, "xX"))
        base = 16;
    if (!base)
        base = has_zero ? 8 : 10;
    if (!accept_digits(s, base) && !has_zero && !(how->letter == 'p' && accept_word(s, "(nil)")))
        return MISMATCH;
    int is_signed = letter == 'd' || letter == 'i';
    if (to)
        __store_integer(to, how->letter == 'p' ? (int)sizeof(void *) : how->size,
                        is_signed ? strtoll(s->field, NULL, base) : strtoull(s->field, NULL, base));
    return DONE;
}

static int accept_real(Scanner *s)
{
    accept(s, "+-");
    if ((peek(s) | 32) == 'i')
        return accept_word(s, "inf") && ((peek(s) | 32) != 'i' || accept_word(s, "inity"));
    if ((peek(s) | 32) == 'n')
        return accept_word(s, "nan");
    int any = accept(s, "0"), base = any && accept(s, "xX") ? 16 : 10;
    any = accept_digits(s, base) || (any && base == 10);
    if (accept(s, "."))
        any |= accept_digits(s, base);
    if (any && accept(s, base == 16 ? "pP" : "eE")) {
        accept(s, "+-");
        accept_digits(s, 10);
    }
    return any;
}

static int scan_real(Scanner *s, const Conversion *how, void *to)
{
    if (!accept_real(s))
        return MISMATCH;
    if (to && how->is_wide)
        *(double *)to = strtod(s->field, NULL);
    else if (to && how->size == sizeof(int))
        *(float *)to = strtof(s->field, NULL);
    else if (to)
        *(long double *)to = strtold(s->field, NULL);
    return DONE;
}

/* From after the bracket. It gives what follows the set, or null if that does not end. */
static const char *read_set(const char *text, char allowed[256])
{
    int is_negated = *text == '^';
    const unsigned char *first = (const unsigned char *)text + is_negated, *at = first;
    memset(allowed, is_negated, 256);
    for (; *at != ']' || at == first; at++) {
        if (!*at)
            return NULL;
        if (*at == '-' && at != first && at[1] != ']' && at[-1] <= at[1])
            memset(allowed + at[-1], !is_negated, at[1] - at[-1]);
        else
            allowed[*at] = !is_negated;
    }
    return (const char *)at + 1;
}

static int scan_text(Scanner *s, const Conversion *how, const char *allowed, void *to,
                     int allocates)
{
    size_t unit = how->is_wide ? sizeof(wchar_t) : 1;
    for (int c; (c = peek(s)) != EOF;)
        if ((how->letter == 's' ? is_space(c) : how->letter == '[' && !allowed[c]) || !keep(s))
            break;
    if (!s->length || (to && allocates && !(to = *(void **)to = malloc((s->length + 1) * unit))))
        return MISMATCH;
    for (size_t i = 0; to && i < s->length + (how->letter != 'c'); i++) {
        if (how->is_wide)
            ((wchar_t *)to)[i] = (unsigned char)s->field[i];
        else
            ((char *)to)[i] = s->field[i];
    }
    return DONE;
}

static void *numbered_pointer(va_list all, unsigned long place)
{
    va_list list;
    void *pointer = NULL;
    va_copy(list, all);
    while (place--)
        pointer = va_arg(list, void *);
    va_end(list);
    return pointer;
}

/* From after the per cent sign. */
static int scan_field(Scanner *s, const char **format, va_list *list, int *assigned)
{
    char *at = (char *)*format, *end, allowed[256];
    unsigned long place = is_digit(*at) ? strtoul(at, &end, 10) : 0;
    if (place && *end == '$')
        at = end + 1;
    else
        place = 0;
    int skips = *at == '*';
    at += skips;
    size_t width = is_digit(*at) ? strtoul(at, &at, 10) : 0;
    int allocates = *at == 'm', outcome;
    Conversion how;
    *format = __read_size(at + allocates, &how);
    if (!how.letter || (how.letter == '[' && !(*format = read_set(*format, allowed))))
        return MISMATCH;
    void *to = skips ? NULL : place ? numbered_pointer(*list, place) : va_arg(*list, void *);
    if (how.letter == 'n') {
        if (to)
            __store_integer(to, how.size, s->taken);
        return DONE;
    }
    if (how.letter != 'c' && how.letter != '[')
        skip_space(s);
    s->width = width ? width : how.letter == 'c' ? 1 : -1;
    s->field[s->length = 0] = 0;
    if (peek(s) == EOF)
        return NO_INPUT;
    if (strchr("diuoxXp", how.letter))
        outcome = scan_integer(s, &how, to);
    else if (strchr("fgeaFGEA", how.letter))
        outcome = scan_real(s, &how, to);
    else
        outcome = strchr("sc[", how.letter) ? scan_text(s, &how, allowed, to, allocates) : MISMATCH;
    *assigned += to && outcome == DONE;
    return outcome;
}

static int scan_literal(Scanner *s, const char **format)
{
    unsigned char c = *(*format)++;
    s->width = -1;
    if (is_space(c) || c == '%')
        skip_space(s);
    if (is_space(c))
        return DONE;
    *format += c == '%';
    if (peek(s) != c)
        return peek(s) == EOF ? NO_INPUT : MISMATCH;
    advance(s);
    return DONE;
}

static int scan(FILE *stream, const char *text, const char *format, va_list arguments)
{
    Scanner s = {stream, text, .field = s.small, .room = sizeof s.small};
    int assigned = 0, outcome = DONE;
    va_list list;
    va_copy(list, arguments);
    while (outcome == DONE && *format) {
        if (format[0] == '%' && format[1] != '%') {
            format++;
            outcome = scan_field(&s, &format, &list, &assigned);
        } else {
            outcome = scan_literal(&s, &format);
        }
    }
    va_end(list);
    if (s.field != s.small)
        free(s.field);
    return outcome == NO_INPUT && !assigned ? EOF : assigned;
}

int vfscanf(FILE *from, const char *format, va_list list) { return scan(from, NULL, format, list); }
int vscanf(const char *format, va_list list) { return scan(stdin, NULL, format, list); }
int vsscanf(const char *s, const char *format, va_list list) { return scan(NULL, s, format, list); }
int fscanf(FILE *from, const char *format, ...) FORWARD(format, scan(from, NULL, format, list))
int scanf(const char *format, ...) FORWARD(format, scan(stdin, NULL, format, list))
int sscanf(const char *s, const char *format, ...) FORWARD(format, scan(NULL, s, format, list))
