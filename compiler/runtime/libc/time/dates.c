/* Dates to text and back, in the C locale. */
#include "calendar.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *const weekdays[] = {
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
};
static const char *const months[] = {
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
};
static const char *const halves[] = {"AM", "PM"};

/* What a conversion is short for, or null. */
static const char *expansion_of(char letter)
{
    switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D': case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'h': return "%b";
    case 'n': return "\n";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 't': return "\t";
    case 'T': case 'X': return "%H:%M:%S";
    }
    return NULL;
}

/* By ISO 8601 a week belongs to the year of its Thursday. */
static int iso_week(const struct tm *date, long long *year)
{
    int thursday = date->tm_yday - (date->tm_wday + 6) % 7 + 3;
    if (thursday < 0)
        thursday += 365 + is_leap(--*year);
    else if (thursday >= 365 + is_leap(*year))
        thursday -= 365 + is_leap((*year)++);
    return thursday / 7 + 1;
}

/* Sets the value of a numeric conversion, and gives its digits; 0 for any other. */
static int number_for(char letter, const struct tm *date, long long *value)
{
    long long year = date->tm_year + 1900LL;
    int week = letter == 'V' || (letter | 32) == 'g' ? iso_week(date, &year) : 0;
    switch (letter) {
    case 'C': return *value = year / 100 - (year % 100 < 0), 2;
    case 'd': case 'e': return *value = date->tm_mday, 2;
    case 'g': case 'y': return *value = (year % 100 + 100) % 100, 2;
    case 'G': case 'Y': return *value = year, 1;
    case 'H': case 'k': return *value = date->tm_hour, 2;
    case 'I': case 'l': return *value = (date->tm_hour + 11) % 12 + 1, 2;
    case 'j': return *value = date->tm_yday + 1, 3;
    case 'm': return *value = date->tm_mon + 1, 2;
    case 'M': return *value = date->tm_min, 2;
    case 's': return *value = mktime((struct tm[]){*date}), 1;
    case 'S': return *value = date->tm_sec, 2;
    case 'u': return *value = (date->tm_wday + 6) % 7 + 1, 1;
    case 'U': return *value = (date->tm_yday + 7 - date->tm_wday) / 7, 2;
    case 'V': return *value = week, 2;
    case 'w': return *value = date->tm_wday, 1;
    case 'W': return *value = (date->tm_yday + 7 - (date->tm_wday + 6) % 7) / 7, 2;
    }
    return 0;
}

static const char *name_for(char letter, const struct tm *date)
{
    switch (letter) {
    case 'a': case 'A': return date->tm_wday + 0u < 7 ? weekdays[date->tm_wday] : "?";
    case 'b': case 'B': return date->tm_mon + 0u < 12 ? months[date->tm_mon] : "?";
    case 'p': return halves[date->tm_hour > 11];
    case 'P': return date->tm_hour > 11 ? "pm" : "am";
    case 'Z': return date->tm_zone ? date->tm_zone : "";
    case '%': return "%";
    }
    return NULL;
}

/* Like snprintf, it gives the length that is needed. */
static size_t convert(char *to, size_t room, char padding, char letter, const struct tm *date)
{
    long long value;
    int digits = number_for(letter, date, &value);
    const char *name = name_for(letter, date);
    if (digits) {
        int has_spaces = padding ? padding == '_' : strchr("ekl", letter) != NULL;
        digits = padding == '-' ? 1 : digits;
        return snprintf(to, room, has_spaces ? "%*lld" : "%0*lld", digits, value);
    }
    if (name)
        return snprintf(to, room, letter == 'a' || letter == 'b' ? "%.3s" : "%s", name);
    if (expansion_of(letter))
        return strftime(to, room, expansion_of(letter), date) ?: room;
    long minutes = date->tm_gmtoff / 60;
    if (letter == 'z')
        return snprintf(to, room, "%+05ld", minutes / 60 * 100 + minutes % 60);
    return snprintf(to, room, "%%%c", letter);
}

size_t strftime(char *text, size_t room, const char *format, const struct tm *date)
{
    size_t length = 0;
    for (; *format && length < room; format++) {
        if (*format != '%' || !format[1]) {
            text[length++] = *format;
            continue;
        }
        char padding = strchr("-_0", *++format) && format[1] ? *format++ : 0;
        format += (*format == 'E' || *format == 'O') && format[1];
        length += convert(text + length, room - length, padding, *format, date);
    }
    if (length >= room)
        return 0;
    text[length] = 0;
    return length;
}

/* What has been read so far. `text` is null after a failure. */
typedef struct { const char *text; int half, has_clock_hour, has_day; } Reading;

static int read_name(Reading *r, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        int same = 0;
        while (names[i][same] && tolower(names[i][same]) == tolower(r->text[same]))
            same++;
        if (same >= 3 || !names[i][same]) {
            r->text += names[i][same] ? 3 : same;
            return i;
        }
    }
    r->text = NULL;
    return 0;
}

static int read_number(Reading *r, int least, int most)
{
    while (is_space(*r->text))
        r->text++;
    int value = is_digit(*r->text) ? 0 : -1;
    for (int digits = most; digits && is_digit(*r->text) && value * 10 <= most; digits /= 10)
        value = value * 10 + *r->text++ - '0';
    if (value < least || value > most)
        r->text = NULL;
    return value;
}

static void read_offset(Reading *r, struct tm *date)
{
    char sign = *r->text++;
    date->tm_gmtoff = 0;
    if (sign != '+' && sign != '-') {
        r->text = sign == 'Z' ? r->text : NULL;
        return;
    }
    int minutes = read_number(r, 0, 99) * 60;
    if (r->text && is_digit(*(r->text += *r->text == ':')))
        minutes += read_number(r, 0, 59);
    date->tm_gmtoff = minutes * (sign == '-' ? -60 : 60);
}

static void read_field(Reading *r, char letter, struct tm *date)
{
    r->has_day |= strchr("bBdemyY", letter) != NULL;
    r->has_clock_hour |= letter == 'I';
    switch (letter) {
    case 'a': case 'A': date->tm_wday = read_name(r, weekdays, 7); break;
    case 'b': case 'B': date->tm_mon = read_name(r, months, 12); break;
    case 'd': case 'e': date->tm_mday = read_number(r, 1, 31); break;
    case 'H': date->tm_hour = read_number(r, 0, 23); break;
    case 'I': date->tm_hour = read_number(r, 1, 12) % 12; break;
    case 'j': date->tm_yday = read_number(r, 1, 366) - 1; break;
    case 'm': date->tm_mon = read_number(r, 1, 12) - 1; break;
    case 'M': date->tm_min = read_number(r, 0, 59); break;
    case 'p': r->half = read_name(r, halves, 2); break;
    case 'S': date->tm_sec = read_number(r, 0, 61); break;
    case 'w': date->tm_wday = read_number(r, 0, 6); break;
    case 'y': date->tm_year = (read_number(r, 0, 99) + 31) % 100 + 69; break;
    case 'Y': date->tm_year = read_number(r, 0, 9999) - 1900; break;
    case 'z': read_offset(r, date); break;
    default: r->text = letter == '%' && *r->text == '%' ? r->text + 1 : NULL;
    }
}

static void read_date(Reading *r, const char *format, struct tm *date)
{
    for (; r->text && *format; format++) {
        if (is_space(*format)) {
            while (is_space(*r->text))
                r->text++;
        } else if (*format != '%' || !format[1]) {
            r->text = *r->text == *format ? r->text + 1 : NULL;
        } else if (expansion_of(*++format)) {
            read_date(r, expansion_of(*format), date);
        } else {
            read_field(r, *format, date);
        }
    }
}

char *strptime(const char *text, const char *format, struct tm *date)
{
    Reading r = {text};
    read_date(&r, format, date);
    if (r.has_clock_hour)
        date->tm_hour += 12 * r.half;
    if (r.text && r.has_day) {
        long long days = __days_before(date->tm_year + 1900LL, date->tm_mon) + date->tm_mday - 1;
        date->tm_wday = weekday_of(days);
        date->tm_yday = days - __days_before(date->tm_year + 1900LL, 0);
    }
    return (char *)r.text;
}
