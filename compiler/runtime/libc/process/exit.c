/* Ending the process, and errno. */
#include "../internal.h"
#include <sys/syscall.h>

void (*__exit_steps[EXIT_STEPS])(void);
static int error_number;

int *__errno_location(void) { return &error_number; }

int __fail(int error)
{
    error_number = error;
    return -1;
}

long __checked(long answer) { return answer < 0 && answer > -4096 ? __fail(-answer) : answer; }

void _Exit(int status)
{
    for (;;)
        __kernel(SYS_exit_group, status);
}

void exit(int status)
{
    for (int i = 0; i < EXIT_STEPS; i++) {
        /* A handler may itself call exit. The handlers then go on; other steps do not restart. */
        void (*step)(void) = __exit_steps[i];
        if (i != RUN_HANDLERS)
            __exit_steps[i] = NULL;
        if (step)
            step();
    }
    _Exit(status);
}
