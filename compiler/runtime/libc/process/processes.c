/* POSIX's functions for processes, and `system`. */
#include "start.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void _exit(int status) { _Exit(status); }
pid_t fork(void) { return CALL(clone, (long)SIGCHLD, 0L, 0L, 0L, 0L); }
pid_t getpid(void) { return __kernel(SYS_getpid); }
pid_t getppid(void) { return __kernel(SYS_getppid); }
uid_t getuid(void) { return __kernel(SYS_getuid); }
uid_t geteuid(void) { return __kernel(SYS_geteuid); }
gid_t getgid(void) { return __kernel(SYS_getgid); }
gid_t getegid(void) { return __kernel(SYS_getegid); }
unsigned long getauxval(unsigned long type) { return __auxiliary(type); }
int execv(const char *path, char *const words[]) { return CALL(execve, path, words, environ); }

int execve(const char *path, char *const words[], char *const environment[])
{
    return CALL(execve, path, words, environment);
}

/* By waitid, since RV32 has no other. */
static pid_t wait_for(pid_t child, int *status, int options)
{
    enum { ANY, BY_ID, BY_GROUP, EXITED = 4 };
    enum { CODE_EXITED = 1, CODE_DUMPED = 3 };
    siginfo_t info = {0};
    int kind = child == -1 ? ANY : child > 0 ? BY_ID : BY_GROUP;
    if (CALL(waitid, kind, child < 0 ? -child : child, &info, options | EXITED, NULL))
        return -1;
    if (status && info.si_pid && info.si_code == CODE_EXITED)
        *status = info.si_status << 8;
    else if (status && info.si_pid)
        *status = info.si_status | (info.si_code == CODE_DUMPED) << 7;
    return info.si_pid;
}

pid_t waitpid(pid_t child, int *status, int options) { return wait_for(child, status, options); }
pid_t wait(int *status) { return wait_for(-1, status, 0); }

pid_t __start_shell(const char *command, int file, int number)
{
    pid_t child = CALL(clone, (long)SIGCHLD, 0L, 0L, 0L, 0L);
    if (child)
        return child;
    if (file >= 0 && __kernel(SYS_dup3, file, number, 0) < 0)
        __kernel(SYS_fcntl, file, F_SETFD, 0L); /* It has that number already. */
    __kernel(SYS_execve, "/bin/sh", (const char *[]){"sh", "-c", command, NULL}, environ);
    _Exit(127);
}

int __await(pid_t child)
{
    int status = -1;
    while (child > 0 && wait_for(child, &status, 0) < 0 && errno == EINTR) {}
    return status;
}

int system(const char *command)
{
    if (!command)
        return __kernel(SYS_faccessat, HERE, "/bin/sh", X_OK) == 0;
    return __await(__start_shell(command, -1, 0));
}

int brk(void *end) { return __kernel(SYS_brk, end) == (long)end ? 0 : __fail(ENOMEM); }

void *sbrk(intptr_t change)
{
    Word old = __kernel(SYS_brk, 0L), new = old + change;
    return (Word)__kernel(SYS_brk, new) == new ? (void *)old : (void *)(long)__fail(ENOMEM);
}

long syscall(long number, ...)
{
    long a[6];
    va_list rest;
    va_start(rest, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(rest, long);
    va_end(rest);
    return __checked(__kernel(number, a[0], a[1], a[2], a[3], a[4], a[5]));
}
