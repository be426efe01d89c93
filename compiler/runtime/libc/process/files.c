/* POSIX's functions for descriptors, files and mappings. */
#include "../internal.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

enum { NO_FOLLOW = 0x100, REMOVE_FOLDER = 0x200, EMPTY_PATH = 0x1000 };

ssize_t read(int file, void *data, size_t size) { return CALL(read, file, data, size); }
ssize_t write(int file, const void *data, size_t size) { return CALL(write, file, data, size); }
off_t lseek(int file, off_t offset, int whence) { return __seek(file, offset, whence); }
int close(int file) { return CALL(close, file); }
int dup(int file) { return CALL(dup, file); }
int pipe(int ends[2]) { return CALL(pipe2, ends, 0); }
int fsync(int file) { return CALL(fsync, file); }

int creat(const char *path, mode_t mode)
{
    return __open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

int access(const char *path, int mode) { return CALL(faccessat, HERE, path, mode); }
int unlink(const char *path) { return CALL(unlinkat, HERE, path, 0); }
int rmdir(const char *path) { return CALL(unlinkat, HERE, path, REMOVE_FOLDER); }
int mkdir(const char *path, mode_t mode) { return CALL(mkdirat, HERE, path, mode); }
int chdir(const char *path) { return CALL(chdir, path); }
int chmod(const char *path, mode_t mode) { return CALL(fchmodat, HERE, path, mode); }
int fchmod(int file, mode_t mode) { return CALL(fchmod, file, mode); }
int link(const char *old, const char *new) { return CALL(linkat, HERE, old, HERE, new, 0); }
int symlink(const char *target, const char *path) { return CALL(symlinkat, target, HERE, path); }
mode_t umask(mode_t mask) { return CALL(umask, mask); }
int munmap(void *address, size_t size) { return CALL(munmap, address, size); }
int mprotect(void *address, size_t size, int mode) { return CALL(mprotect, address, size, mode); }

void *mremap(void *address, size_t size, size_t new_size, int flags)
{
    return (void *)CALL(mremap, address, size, new_size, flags);
}

int getpagesize(void) { return PAGE; }

long sysconf(int name)
{
    if (name == _SC_CLK_TCK || name == _SC_PAGESIZE)
        return name == _SC_CLK_TCK ? 100 : PAGE;
    errno = EINVAL;
    return -1;
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    return __map(address, size, protection, flags, file, offset);
}

int fchown(int file, uid_t user, gid_t group) { return CALL(fchown, file, user, group); }

int chown(const char *path, uid_t user, gid_t group)
{
    return CALL(fchownat, HERE, path, user, group, 0);
}

ssize_t readlink(const char *path, char *target, size_t size)
{
    return CALL(readlinkat, HERE, path, target, size);
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return __open(path, flags, mode);
}

int fcntl(int file, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    long argument = va_arg(rest, long);
    va_end(rest);
    return CALL(fcntl, file, command, argument);
}

int ioctl(int file, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    long result = CALL(ioctl, file, request, va_arg(rest, long));
    va_end(rest);
    return result;
}

int dup2(int old, int new)
{
    if (old == new)
        return CALL(fcntl, old, F_GETFD) < 0 ? -1 : new;
    return CALL(dup3, old, new, 0);
}

int isatty(int file)
{
    if (__is_terminal(file))
        return 1;
    if (CALL(fcntl, file, F_GETFD) >= 0)
        errno = ENOTTY;
    return 0;
}

int ftruncate(int file, off_t size)
{
#ifdef SYS_ftruncate
    return CALL(ftruncate, file, size);
#else
    return CALL(ftruncate64, file, (long)size, (long)(size >> 32));
#endif
}

int utime(const char *path, const struct utimbuf *times)
{
    long long pairs[] = {times ? times->actime : 0, 0, times ? times->modtime : 0, 0};
    return CALL(utimensat, HERE, path, times ? pairs : NULL, 0);
}

int utimes(const char *path, const struct timeval times[2])
{
    long long pairs[4];
    for (int i = 0; times && i < 2; i++)
        pairs[2 * i] = times[i].tv_sec, pairs[2 * i + 1] = times[i].tv_usec * 1000LL;
    return CALL(utimensat, HERE, path, times ? pairs : NULL, 0);
}

static dev_t device(const unsigned pair[2])
{
    dev_t major = pair[0], minor = pair[1];
    return (minor & 0xff) | (major & 0xfff) << 8 | (minor >> 8) << 20 | (major >> 12) << 44;
}

/* statx is the same on every target, and the only call of its kind on RV32. */
static int status_of(long folder, const char *path, int flags, struct stat *status)
{
    enum { BASIC_FIELDS = 0x7ff };
    struct {
        unsigned mask, block_size, attributes[2], links, user, group;
        unsigned short mode;
        unsigned long long inode, size, blocks, attribute_mask;
        struct { long long seconds; unsigned nanoseconds, unused; } read, made, changed, written;
        unsigned represented[2], device[2], unused[28];
    } x;
    if (CALL(statx, folder, path, flags, BASIC_FIELDS, &x))
        return -1;
    *status = (struct stat){
        device(x.device), device(x.represented), x.inode, x.mode, x.links, x.user, x.group, x.size,
        x.block_size, x.blocks, {x.read.seconds, x.read.nanoseconds},
        {x.written.seconds, x.written.nanoseconds}, {x.changed.seconds, x.changed.nanoseconds},
    };
    return 0;
}

int stat(const char *path, struct stat *status) { return status_of(HERE, path, 0, status); }
int lstat(const char *path, struct stat *to) { return status_of(HERE, path, NO_FOLLOW, to); }

int fstat(int file, struct stat *status)
{
    return file < 0 ? __fail(EBADF) : status_of(file, "", EMPTY_PATH, status);
}
