/* Waiting for child processes. */
#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H
#include <bits/common.h>

#define WNOHANG 1
#define WEXITSTATUS(status) ((status) >> 8 & 0xff)
#define WTERMSIG(status) ((status) & 0x7f)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) (WTERMSIG(status) != 0)

pid_t wait(int *), waitpid(pid_t, int *, int);
#endif
