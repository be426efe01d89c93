/* The time of day. */
#ifndef _SYS_TIME_H
#define _SYS_TIME_H
#include <bits/common.h>

#include <sys/types.h>
#include <time.h>

struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timezone { int tz_minuteswest, tz_dsttime; };

int gettimeofday(struct timeval *, void *), utimes(const char *, const struct timeval[2]);
#endif
