/* What most headers need. Times and file offsets have 64 bits on every target. */
#ifndef _BITS_COMMON_H
#define _BITS_COMMON_H
#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#include <stddef.h>

#define __PYCC_LIBC__ 1
#define __NORETURN __attribute__((__noreturn__))
#define __PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))

/* With -std=c11 and the like, ISO C's headers leave POSIX's names to the program. */
#if !defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || \
    defined _XOPEN_SOURCE || defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE
#define __WITH_POSIX 1
#endif

#if defined _FORTIFY_SOURCE && defined __OPTIMIZE__
#include <bits/fortify.h>
#endif

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long long off_t, time_t;
typedef int pid_t;
typedef unsigned mode_t, uid_t, gid_t;
#endif
