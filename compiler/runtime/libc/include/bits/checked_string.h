/* What _FORTIFY_SOURCE makes of <string.h>. */
__CHECKED void *memcpy(void *__to, const void *__from, size_t __size)
{
    return __builtin___memcpy_chk(__to, __from, __size, __ROOM(__to, 0));
}

__CHECKED void *memmove(void *__to, const void *__from, size_t __size)
{
    return __builtin___memmove_chk(__to, __from, __size, __ROOM(__to, 0));
}

__CHECKED void *memset(void *__to, int __byte, size_t __size)
{
    return __builtin___memset_chk(__to, __byte, __size, __ROOM(__to, 0));
}

__CHECKED char *strcpy(char *__to, const char *__from)
{
    return __builtin___strcpy_chk(__to, __from, __ROOM(__to, 1));
}

__CHECKED char *strncpy(char *__to, const char *__from, size_t __size)
{
    return __builtin___strncpy_chk(__to, __from, __size, __ROOM(__to, 1));
}

__CHECKED char *strcat(char *__to, const char *__from)
{
    return __builtin___strcat_chk(__to, __from, __ROOM(__to, 1));
}

__CHECKED char *strncat(char *__to, const char *__from, size_t __most)
{
    return __builtin___strncat_chk(__to, __from, __most, __ROOM(__to, 1));
}
