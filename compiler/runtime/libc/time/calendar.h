/* The Gregorian calendar and the local time zone. */
#pragma once
#include "../internal.h"
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

typedef struct { long offset; int is_summer; const char *name; } Zone;

/* Since 1970. The month counts from 0, and may lie outside the year. */
INTERNAL long long __days_before(long long year, int month);
INTERNAL Zone __zone_at(time_t moment);

static inline int is_leap(long long year)
{
    return year % 4 == 0 && (year % 100 || year % 400 == 0);
}

static inline int weekday_of(long long days) { return (days % 7 + 11) % 7; }
