/* Opening files. */
#ifndef _FCNTL_H
#define _FCNTL_H
#include <bits/common.h>

#include <sys/types.h>

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_ACCMODE 3
#define O_CREAT 0100
#define O_EXCL 0200
#define O_NOCTTY 0400
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NONBLOCK 04000
#define O_DIRECTORY 0200000
#define O_NOFOLLOW 0400000
#define O_CLOEXEC 02000000
#define O_SYNC 04010000
#define F_DUPFD 0
#define F_GETFD 1
#define F_SETFD 2
#define F_GETFL 3
#define F_SETFL 4
#define F_GETLK (__SIZEOF_LONG__ == 8 ? 5 : 12)
#define F_SETLK (F_GETLK + 1)
#define F_SETLKW (F_GETLK + 2)
#define F_RDLCK 0
#define F_WRLCK 1
#define F_UNLCK 2
#define FD_CLOEXEC 1
#define AT_FDCWD (-100)

struct flock { short l_type, l_whence; off_t l_start, l_len; pid_t l_pid; };

int open(const char *, int, ...), creat(const char *, mode_t), fcntl(int, int, ...);
#endif
