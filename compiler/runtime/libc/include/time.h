/* Clocks and the calendar. */
#ifndef _TIME_H
#define _TIME_H
#include <bits/common.h>

#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1

typedef long clock_t;

struct timespec {
    time_t tv_sec;
    long tv_nsec;
#ifndef __x86_64__
    long : 32; /* The kernel's field has 64 bits. */
#endif
};

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

clock_t clock(void);
time_t time(time_t *), mktime(struct tm *);
double difftime(time_t, time_t);
int timespec_get(struct timespec *, int);
struct tm *gmtime(const time_t *), *localtime(const time_t *);
char *asctime(const struct tm *), *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#ifdef __WITH_POSIX
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3

typedef int clockid_t;

int clock_gettime(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
struct tm *gmtime_r(const time_t *, struct tm *), *localtime_r(const time_t *, struct tm *);
char *strptime(const char *, const char *, struct tm *);
time_t timegm(struct tm *);
void tzset(void);
#endif
#endif
