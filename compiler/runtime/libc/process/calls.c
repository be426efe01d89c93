/* The system calls that differ among the targets, for the library's own use. */
#include "../internal.h"
#include <errno.h>
#include <sys/syscall.h>

off_t __seek(int descriptor, off_t offset, int whence)
{
#ifdef SYS_lseek
    return CALL(lseek, descriptor, offset, whence);
#else
    off_t result;
    return CALL(llseek, descriptor, (long)(offset >> 32), (long)offset, &result, whence) ?: result;
#endif
}

void *__map(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
#ifdef SYS_mmap
    return (void *)CALL(mmap, address, size, (long)protection, (long)flags, (long)file, offset);
#else
    if (offset & (PAGE - 1))
        return (void *)__fail(EINVAL);
    return (void *)CALL(mmap2, address, size, protection, flags, file, (long)(offset >> 12));
#endif
}

int __open(const char *path, int flags, mode_t mode)
{
    enum { LARGE_FILE = 0100000 };
    return CALL(openat, HERE, path, flags | LARGE_FILE, mode);
}

int __is_terminal(int descriptor)
{
    enum { TCGETS = 0x5401 };
    char settings[64];
    return __kernel(SYS_ioctl, descriptor, TCGETS, settings) == 0;
}
