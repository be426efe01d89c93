/* Between seconds and dates. */
#include "calendar.h"
#include <errno.h>
#include <stdio.h>

static long long floor_of(long long a, int b) { return a / b - (a % b < 0); }

long long __days_before(long long year, int month)
{
    static const short starts[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    year += floor_of(month, 12);
    month = (month % 12 + 12) % 12;
    long long last = year - (month < 2); /* The last year whose February is over. */
    long long leap_days = floor_of(last, 4) - floor_of(last, 100) + floor_of(last, 400) - 477;
    return (year - 1970) * 365 + leap_days + starts[month];
}

static struct tm *split(time_t moment, Zone zone, struct tm *date)
{
    moment += moment >> 60 == moment >> 63 ? zone.offset : 0;
    long long days = floor_of(moment, DAY), year = 1970 + floor_of(days * 400, 146097) + 1;
    while (__days_before(year, 0) > days)
        year--;
    if (year - 1900 != (int)(year - 1900)) {
        errno = EOVERFLOW;
        return NULL;
    }
    int second = moment - days * DAY, in_year = days - __days_before(year, 0), month = in_year / 32;
    month += __days_before(year, month + 1) <= days;
    *date = (struct tm){
        second % 60, second / 60 % 60, second / HOUR, days - __days_before(year, month) + 1, month,
        year - 1900, weekday_of(days), in_year, zone.is_summer, zone.offset, zone.name,
    };
    return date;
}

static time_t joined(const struct tm *date)
{
    long long days = __days_before(date->tm_year + 1900LL, date->tm_mon) + date->tm_mday - 1;
    return days * DAY + date->tm_hour * (time_t)HOUR + date->tm_min * 60LL + date->tm_sec;
}

static const Zone universal = {0, 0, "GMT"};
static struct tm shared;

struct tm *gmtime_r(const time_t *at, struct tm *date) { return split(*at, universal, date); }
struct tm *gmtime(const time_t *at) { return split(*at, universal, &shared); }
struct tm *localtime_r(const time_t *at, struct tm *to) { return split(*at, __zone_at(*at), to); }
struct tm *localtime(const time_t *at) { return split(*at, __zone_at(*at), &shared); }
double difftime(time_t end, time_t start) { return end - start; }

time_t timegm(struct tm *date)
{
    time_t moment = joined(date);
    return split(moment, universal, date) ? moment : -1;
}

/* The zone in which to read a clock's time: the earlier if the clock shows it twice or never. */
static Zone zone_for(time_t on_clock, int is_summer)
{
    Zone before = __zone_at(on_clock - DAY), after = __zone_at(on_clock + DAY);
    int is_after = __zone_at(on_clock - before.offset).offset != before.offset &&
                   __zone_at(on_clock - after.offset).offset == after.offset;
    Zone zone = is_after ? after : before;
    if (is_summer < 0 || zone.is_summer == !!is_summer)
        return zone;
    for (int step = 2; step < 30; step++) {
        Zone other = __zone_at(on_clock + (step % 2 ? -1 : 1) * (step / 2) * 20L * DAY);
        if (other.is_summer == !!is_summer)
            return other;
    }
    zone.offset += is_summer ? HOUR : -HOUR;
    return zone;
}

time_t mktime(struct tm *date)
{
    time_t on_clock = joined(date), moment = on_clock - zone_for(on_clock, date->tm_isdst).offset;
    return split(moment, __zone_at(moment), date) ? moment : -1;
}

char *asctime(const struct tm *date)
{
    static char text[64];
    return date && strftime(text, sizeof text, "%c\n", date) ? text : NULL;
}

char *ctime(const time_t *at) { return asctime(localtime(at)); }
