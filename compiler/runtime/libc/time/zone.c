/* The local time zone: TZ as a POSIX rule or the name of a zone file, or else /etc/localtime.
   Where none can be read it is UTC. */
#include "calendar.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* When a rule changes the clock: 'M' for a weekday in a month, else a day of the year. */
typedef struct { char style; long month, week, day, time; } Change;

static struct {
    char *setting;
    Zone winter, summer; /* The rule, for after the table. Without summer time that has no name. */
    Change start, end;
    int has_rule;
    size_t count;        /* The table of a zone file, by RFC 8536. */
    const unsigned char *moments, *indices, *kinds, *names;
} local;

static long long big_endian(const unsigned char *at, int size)
{
    unsigned long long value = (signed char)*at;
    while (--size)
        value = value << 8 | *++at;
    return value;
}

/* Dates keep pointers to names, so none is freed. */
static char *kept(const char *text, size_t length)
{
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : "";
}

static char *read_name(char *at, Zone *zone)
{
    int is_quoted = *at == '<';
    char *start = at += is_quoted;
    while (is_quoted ? *at && *at != '>' : digit_value(*at) - 10 < 26)
        at++;
    zone->name = at - start >= 3 ? kept(start, at - start) : NULL;
    return at + (is_quoted && *at);
}

static char *read_time(char *at, long *seconds, int sign)
{
    if (*at == '-' || *at == '+')
        sign *= *at++ == '-' ? -1 : 1;
    if (!is_digit(*at))
        return at;
    *seconds = 0;
    for (int unit = HOUR; unit && is_digit(*at); unit /= 60, at += *at == ':')
        *seconds += sign * (strtol(at, &at, 10) % 168) * unit;
    return at;
}

static char *read_change(char *at, Change *change)
{
    if (*at != ',')
        return at;
    change->style = *++at;
    at += !is_digit(*at) && *at;
    if (change->style == 'M') {
        change->month = strtol(at, &at, 10);
        change->week = strtol(at + (*at == '.'), &at, 10);
    }
    change->day = strtol(at + (*at == '.'), &at, 10);
    return *at == '/' ? read_time(at + 1, &change->time, 1) : at;
}

static void read_rule(char *at)
{
    at = read_time(read_name(at, &local.winter), &local.winter.offset, -1);
    local.has_rule = local.winter.name != NULL;
    local.summer = (Zone){local.winter.offset + HOUR, 1};
    at = read_time(read_name(at, &local.summer), &local.summer.offset, -1);
    local.start = (Change){'M', 3, 2, 0, 2 * HOUR};
    local.end = (Change){'M', 11, 1, 0, 2 * HOUR};
    read_change(read_change(at, &local.start), &local.end);
}

/* The size of a header and its data, whose times have `width` bytes. */
static size_t read_table(const unsigned char *header, int width)
{
    size_t n[6];
    for (int i = 0; i < 6; i++)
        n[i] = big_endian(header + 20 + 4 * i, 4) & 0xffff;
    local.count = n[3];
    local.moments = header + 44;
    local.indices = local.moments + n[3] * width;
    local.kinds = local.indices + n[3];
    local.names = local.kinds + n[4] * 6;
    return local.names - header + n[5] + n[2] * (width + 4) + n[1] + n[0];
}

static int read_file(const char *name)
{
    enum { LARGEST = 16384, SLACK = 2048 }; /* No index of one byte can point past the slack. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", *name == '/' ? "" : "/usr/share/zoneinfo/", name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    unsigned char *data = calloc(LARGEST + SLACK, 1);
    size_t size = data ? fread(data, 1, LARGEST, file) : 0, end = size;
    fclose(file);
    if (size && !memcmp(data, "TZif", 4) && (end = read_table(data, 4)) < size)
        end += read_table(data + end, 8);
    if (end < size) {
        read_rule((char *)data + end + 1);
        return 1;
    }
    free(data);
    local.kinds = NULL;
    local.count = 0;
    return 0;
}

static void refresh(void)
{
    char *setting = getenv("TZ");
    setting = setting ? setting + (*setting == ':') : "/etc/localtime";
    if (local.setting && !strcmp(local.setting, setting))
        return;
    int error = errno;
    memset(&local, 0, sizeof local);
    local.setting = kept(setting, strlen(setting));
    if (!read_file(setting))
        read_rule(setting);
    errno = error;
}

void tzset(void) { refresh(); }

static time_t moment_of(const Change *change, long long year, long offset)
{
    long long day = __days_before(year, 0) + change->day;
    if (change->style == 'J')
        day -= !(is_leap(year) && change->day >= 60);
    if (change->style == 'M') {
        day = __days_before(year, change->month - 1);
        day += (change->day - weekday_of(day) + 7) % 7 + 7 * (change->week - 1);
        day -= day >= __days_before(year, change->month) ? 7 : 0;
    }
    return day * DAY + change->time - offset;
}

static Zone by_rule(time_t moment)
{
    struct tm date;
    if (!local.summer.name || !gmtime_r(&moment, &date))
        return local.winter;
    time_t start = moment_of(&local.start, date.tm_year + 1900LL, local.winter.offset);
    time_t end = moment_of(&local.end, date.tm_year + 1900LL, local.summer.offset);
    return ((moment >= start) != (moment >= end)) == (start < end) ? local.summer : local.winter;
}

Zone __zone_at(time_t moment)
{
    refresh();
    size_t passed = 0;
    for (size_t high = local.count; passed < high;) {
        size_t middle = (passed + high) / 2;
        if (big_endian(local.moments + 8 * middle, 8) <= moment)
            passed = middle + 1;
        else
            high = middle;
    }
    if (passed == local.count && local.has_rule)
        return by_rule(moment);
    if (!local.kinds)
        return (Zone){0, 0, "UTC"};
    const unsigned char *kind = local.kinds + 6 * (passed ? local.indices[passed - 1] : 0);
    return (Zone){big_endian(kind, 4), kind[4], (const char *)local.names + kind[5]};
}
