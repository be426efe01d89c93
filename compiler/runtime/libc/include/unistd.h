/* Descriptors, files and processes. */
#ifndef _UNISTD_H
#define _UNISTD_H
#include <bits/common.h>

#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE

typedef __INTPTR_TYPE__ intptr_t;

extern char **environ, *optarg;
extern int optind, opterr, optopt;

ssize_t read(int, void *, size_t), write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int), dup(int), dup2(int, int), pipe(int[2]), isatty(int);
int fsync(int), ftruncate(int, off_t);

int access(const char *, int), unlink(const char *), rmdir(const char *), chdir(const char *);
int link(const char *, const char *), symlink(const char *, const char *);
int chown(const char *, uid_t, gid_t), fchown(int, uid_t, gid_t);
ssize_t readlink(const char *, char *, size_t);
char *getcwd(char *, size_t);

__NORETURN void _exit(int);
pid_t fork(void), getpid(void), getppid(void);
uid_t getuid(void), geteuid(void);
gid_t getgid(void), getegid(void);
int execve(const char *, char *const[], char *const[]), execv(const char *, char *const[]);
unsigned sleep(unsigned);
int usleep(useconds_t), getpagesize(void), getopt(int, char *const[], const char *);
int brk(void *);
void *sbrk(intptr_t);
long sysconf(int), syscall(long, ...);

#ifdef __CHECKED
ssize_t __unchecked_read(int, void *, size_t) __asm__("read");
__CHECKED ssize_t read(int __file, void *__to, size_t __size)
{
    __REQUIRE(__size <= __ROOM(__to, 0));
    return __unchecked_read(__file, __to, __size);
}
#endif
#endif
