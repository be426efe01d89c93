/* For _FORTIFY_SOURCE. Each is told the room at its destination, and aborts rather than overrun. */
#include "../internal.h"
#include <stdlib.h>
#include <string.h>

void __chk_fail(void)
{
    __complain("*** buffer overflow detected ***: terminated\n", NULL);
    abort();
}

size_t __within(size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return size;
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    return memcpy(to, from, __within(size, room));
}

void *__memmove_chk(void *to, const void *from, size_t size, size_t room)
{
    return memmove(to, from, __within(size, room));
}

void *__memset_chk(void *to, int byte, size_t size, size_t room)
{
    return memset(to, byte, __within(size, room));
}

char *__strcpy_chk(char *to, const char *from, size_t room)
{
    return memcpy(to, from, __within(strlen(from) + 1, room));
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room)
{
    return strncpy(to, from, __within(size, room));
}

char *__strncat_chk(char *to, const char *from, size_t most, size_t room)
{
    size_t length = 0;
    while (length < most && from[length])
        length++;
    __within(strlen(to) + length + 1, room);
    return strncat(to, from, most);
}

char *__strcat_chk(char *to, const char *from, size_t room)
{
    return __strncat_chk(to, from, -1, room);
}
