/* POSIX's types. */
#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H
#include <bits/common.h>

typedef unsigned long long dev_t, ino_t;
typedef long long blkcnt_t;
typedef unsigned nlink_t, useconds_t;
typedef long blksize_t, suseconds_t, clock_t;
typedef int clockid_t;
#endif
