/* Signals, and ending the process by one. */
#include "../internal.h"
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

typedef struct {
    void (*handler)(int);
    unsigned long flags;
#ifndef __riscv
    void (*restorer)(void);
#endif
    sigset_t mask;
    long spare; /* qemu-riscv32 7 reads and writes a word more than the kernel. */
} KernelAction;

enum { HAS_RESTORER = 0x04000000 };
INTERNAL void __signal_return(void);

int sigaction(int number, const struct sigaction *action, struct sigaction *former)
{
    KernelAction new = {0}, old;
    if (action) {
        new.handler = action->sa_handler;
        new.flags = (unsigned)action->sa_flags;
        new.mask = action->sa_mask;
#ifdef __x86_64__
        new.flags |= HAS_RESTORER;
        new.restorer = __signal_return;
#endif
    }
    if (CALL(rt_sigaction, number, action ? &new : NULL, &old, sizeof new.mask))
        return -1;
    if (former)
        *former = (struct sigaction){{old.handler}, old.mask, old.flags & ~HAS_RESTORER};
    return 0;
}

void (*signal(int number, void (*handler)(int)))(int)
{
    struct sigaction action = {{handler}, 0, SA_RESTART};
    return sigaction(number, &action, &action) ? SIG_ERR : action.sa_handler;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *former)
{
    return CALL(rt_sigprocmask, how, set, former, sizeof *set);
}

int kill(pid_t process, int number) { return CALL(kill, (long)process, number); }
int raise(int number) { return CALL(kill, __kernel(SYS_getpid), number); }

static sigset_t bit_of(int number)
{
    return number > 0 && number < NSIG ? 1ull << (number - 1) : 0;
}

int sigemptyset(sigset_t *set) { return *set = 0; }
int sigfillset(sigset_t *set) { return !(*set = -1); }

int sigaddset(sigset_t *set, int number)
{
    *set |= bit_of(number);
    return bit_of(number) ? 0 : __fail(EINVAL);
}

int sigdelset(sigset_t *set, int number)
{
    *set &= ~bit_of(number);
    return bit_of(number) ? 0 : __fail(EINVAL);
}

int sigismember(const sigset_t *set, int number)
{
    return bit_of(number) ? (*set & bit_of(number)) != 0 : __fail(EINVAL);
}

struct __jump *__note_signal_mask(sigjmp_buf buffer, int saves_mask)
{
    buffer->__has_mask = saves_mask && !sigprocmask(SIG_BLOCK, NULL, &buffer->__signal_mask);
    return buffer;
}

void siglongjmp(sigjmp_buf buffer, int value)
{
    if (buffer->__has_mask)
        sigprocmask(SIG_SETMASK, &buffer->__signal_mask, NULL);
    longjmp(buffer, value);
}

void abort(void)
{
    sigprocmask(SIG_UNBLOCK, &(sigset_t){bit_of(SIGABRT)}, NULL);
    raise(SIGABRT);
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
    _Exit(128 + SIGABRT);
}

void __complain(const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    for (const char *text = first; text; text = va_arg(rest, const char *))
        __kernel(SYS_write, 2, text, strlen(text));
    va_end(rest);
}

/* Where -fstack-protector leads when a guard has changed. */
void __stack_chk_fail(void)
{
    __complain("*** stack smashing detected ***: terminated\n", NULL);
    abort();
}
