/* Dates, in UTC, by POSIX's rules, and in the zones that the arguments name. */
#include "seeded.h"
#include <time.h>

static void try_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
    for (int round = 0; round < 60; round++) {
        char text[400];
        time_t moment = below(1 << 22) * 1000ll + 86400;
        struct tm date = *localtime(&moment), read = {0};
        strftime(text, sizeof text, "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %m %M %p %r %R %S %T "
                 "%u %U %V %w %W %x %X %y %Y %z %Z %% %-d %s", &date);
        printf("%s %d", text, date.tm_isdst);
        strftime(text, sizeof text, "%d %B %Y, %r!", &date);
        printf(" %s", strptime(text, "%d %b %Y, %I:%M:%S %p", &read));
        printf(" %d %d", read.tm_wday, read.tm_yday);
        printf(" %lld", (long long)timegm(&read));
        date.tm_mon += below(40);
        date.tm_mday -= below(20);
        date.tm_hour = 12;
        date.tm_isdst = (int)below(3) - 1;
        printf(" %lld", (long long)mktime(&date));
        printf(" %s", asctime(&date));
    }
}

int main(int argc, char **argv)
{
    const char *rules[] = {"UTC0", "CET-1CEST,M3.5.0,M10.5.0/3", "<+0545>-5:45", "AAA3BBB,J300/0,59"};
    for (int i = 0; i < COUNT(rules); i++)
        try_zone(rules[i]);
    while (*++argv)
        try_zone(*argv);
    for (int round = 0; round < 200; round++) {
        time_t moment = (long long)next() >> 22;
        struct tm *date = gmtime(&moment);
        printf("%d %d %d %d %d\n", date->tm_year, date->tm_yday, date->tm_mday, date->tm_wday,
               timegm(date) == moment);
    }
    char small[4];
    printf("%d %d\n", (int)strftime(small, 4, "%Y", gmtime(&(time_t){0})), time(NULL) > 1000000000);
}
