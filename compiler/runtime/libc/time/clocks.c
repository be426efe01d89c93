/* Reading clocks, and sleeping. */
#include "../internal.h"
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

/* Where the kernel's nanoseconds have 64 bits and ours 32, it ignores the upper half. */
int clock_gettime(clockid_t clock, struct timespec *to)
{
    return CALL(clock_gettime, (long)clock, to);
}

int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && !CALL(clock_gettime, CLOCK_REALTIME, now) ? base : 0;
}

time_t time(time_t *result)
{
    struct timespec now = {-1};
    timespec_get(&now, TIME_UTC);
    return result ? *result = now.tv_sec : now.tv_sec;
}

int gettimeofday(struct timeval *result, void *zone)
{
    struct timespec now;
    if (!timespec_get(&now, TIME_UTC))
        return -1;
    if (result)
        *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

clock_t clock(void)
{
    struct timespec used;
    if (CALL(clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &used))
        return -1;
    return (unsigned long)used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

clock_t times(struct tms *used) { return CALL(times, used); }

static int pause_for(const struct timespec *span, struct timespec *left)
{
    long long wide[2] = {span->tv_sec, span->tv_nsec};
    return CALL(clock_nanosleep, CLOCK_MONOTONIC, 0, wide, left);
}

int nanosleep(const struct timespec *span, struct timespec *left) { return pause_for(span, left); }

int usleep(useconds_t span)
{
    return pause_for(&(struct timespec){span / 1000000, span % 1000000 * 1000}, NULL);
}

unsigned sleep(unsigned seconds)
{
    struct timespec span = {seconds};
    return pause_for(&span, &span) ? span.tv_sec : 0;
}
