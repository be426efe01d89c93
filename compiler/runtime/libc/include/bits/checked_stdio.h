/* What _FORTIFY_SOURCE makes of <stdio.h>. */
#define sprintf(to, ...) __builtin___sprintf_chk(to, 0, __ROOM(to, 1), __VA_ARGS__)
#define snprintf(to, size, ...) __builtin___snprintf_chk(to, size, 0, __ROOM(to, 1), __VA_ARGS__)

__CHECKED int vsprintf(char *__to, const char *__format, __builtin_va_list __list)
{
    return __builtin___vsprintf_chk(__to, 0, __ROOM(__to, 1), __format, __list);
}

__CHECKED int vsnprintf(char *__to, size_t __size, const char *__format, __builtin_va_list __list)
{
    return __builtin___vsnprintf_chk(__to, __size, 0, __ROOM(__to, 1), __format, __list);
}

char *__unchecked_fgets(char *, int, FILE *) __asm__("fgets");
__CHECKED char *fgets(char *__to, int __size, FILE *__stream)
{
    __REQUIRE(__size < 0 || (size_t)__size <= __ROOM(__to, 1));
    return __unchecked_fgets(__to, __size, __stream);
}

size_t __unchecked_fread(void *, size_t, size_t, FILE *) __asm__("fread");
__CHECKED size_t fread(void *__to, size_t __size, size_t __count, FILE *__stream)
{
    __REQUIRE(__ROOM(__to, 0) == (size_t)-1 || !__size || __count <= __ROOM(__to, 0) / __size);
    return __unchecked_fread(__to, __size, __count, __stream);
}
