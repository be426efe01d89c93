/* What libraries that were compiled with glibc's headers commonly call, such as Debian's libz.a.
   A function with _chk is told the size of its destination, and aborts rather than overrun it. */
#include "../internal.h"
#include "../stdio/variadic.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t within(size_t size, size_t room)
{
    if (size > room) {
        __complain("a buffer would overflow\n", NULL);
        abort();
    }
    return size;
}

off_t lseek64(int file, off_t offset, int whence) { return __seek(file, offset, whence); }

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    return memcpy(to, from, within(size, room));
}

void *__memset_chk(void *to, int byte, size_t size, size_t room)
{
    return memset(to, byte, within(size, room));
}

int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format, va_list list)
{
    return vsnprintf(to, within(size, room), format, list);
}

int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...)
FORWARD(format, vsnprintf(to, within(size, room), format, list))
