/* Strings and blocks of memory. */
#ifndef _STRING_H
#define _STRING_H
#include <bits/common.h>

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);

size_t strlen(const char *), strxfrm(char *, const char *, size_t);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
char *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
char *strtok(char *, const char *), *strerror(int);

#ifdef __WITH_POSIX
#include <strings.h>
void *memccpy(void *, const void *, int, size_t), *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t), *memmem(const void *, size_t, const void *, size_t);
size_t strnlen(const char *, size_t);
int strerror_r(int, char *, size_t);
char *stpcpy(char *, const char *), *strdup(const char *), *strndup(const char *, size_t);
char *strtok_r(char *, const char *, char **), *strsep(char **, const char *);
#endif

#ifdef __CHECKED
#include <bits/checked_string.h>
#endif
#endif
