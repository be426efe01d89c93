/* POSIX's limits. The compiler's header of this name has ISO C's, and includes this. */
#ifndef _LIMITS_H
#define _LIMITS_H
#if !defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || \
    defined _GNU_SOURCE
#define NAME_MAX 255
#define NL_ARGMAX 128
#define PATH_MAX 4096
#define PIPE_BUF 4096
#define SSIZE_MAX LONG_MAX
#endif
#endif
