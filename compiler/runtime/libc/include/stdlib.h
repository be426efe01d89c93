/* Memory, numbers from text, sorting, the environment and exit. */
#ifndef _STDLIB_H
#define _STDLIB_H
#include <bits/common.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)1)

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;

void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t), free(void *);

int atoi(const char *);
long atol(const char *), strtol(const char *, char **, int);
long long atoll(const char *), strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **);
double atof(const char *), strtod(const char *, char **);
long double strtold(const char *, char **);

int abs(int), rand(void);
long labs(long);
long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);
void srand(unsigned);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

__NORETURN void abort(void), exit(int), quick_exit(int), _Exit(int);
int atexit(void (*)(void)), at_quick_exit(void (*)(void)), system(const char *);
char *getenv(const char *);

int mblen(const char *, size_t), mbtowc(wchar_t *, const char *, size_t), wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t), wcstombs(char *, const wchar_t *, size_t);

#ifdef __WITH_POSIX
#include <alloca.h>
int posix_memalign(void **, size_t, size_t), mkstemp(char *);
int setenv(const char *, const char *, int), unsetenv(const char *), putenv(char *);
int rand_r(unsigned *);
long random(void);
void srandom(unsigned);
#endif
#endif
