/* Streams. */
#ifndef _STDIO_H
#define _STDIO_H
#include <bits/common.h>

typedef struct __stream FILE;
typedef off_t fpos_t;

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 32
#define TMP_MAX 10000
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

FILE *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *);
FILE *tmpfile(void);
char *tmpnam(char *);
int fclose(FILE *), fflush(FILE *);
int remove(const char *), rename(const char *, const char *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
int feof(FILE *), ferror(FILE *);
void clearerr(FILE *), perror(const char *);

int fgetc(FILE *), getc(FILE *), getchar(void), ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
int fputc(int, FILE *), putc(int, FILE *), putchar(int);
int fputs(const char *, FILE *), puts(const char *);
size_t fwrite(const void *, size_t, size_t, FILE *);

int fseek(FILE *, long, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *);
void rewind(FILE *);

int printf(const char *, ...) __PRINTF(1, 2);
int fprintf(FILE *, const char *, ...) __PRINTF(2, 3);
int sprintf(char *, const char *, ...) __PRINTF(2, 3);
int snprintf(char *, size_t, const char *, ...) __PRINTF(3, 4);
int vprintf(const char *, __builtin_va_list), vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int scanf(const char *, ...), fscanf(FILE *, const char *, ...);
int sscanf(const char *, const char *, ...);
int vscanf(const char *, __builtin_va_list), vfscanf(FILE *, const char *, __builtin_va_list);
int vsscanf(const char *, const char *, __builtin_va_list);

#ifdef __WITH_POSIX
typedef __builtin_va_list va_list;
FILE *fdopen(int, const char *), *popen(const char *, const char *);
int pclose(FILE *);
/* With one thread there is nothing to lock. */
#define flockfile(stream) ((void)(stream))
#define funlockfile(stream) ((void)(stream))
#define getc_unlocked getc
#define getchar_unlocked getchar
#define putc_unlocked putc
#define putchar_unlocked putchar
int fileno(FILE *), fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
int dprintf(int, const char *, ...) __PRINTF(2, 3);
int asprintf(char **, const char *, ...) __PRINTF(2, 3);
int vdprintf(int, const char *, __builtin_va_list);
int vasprintf(char **, const char *, __builtin_va_list);
#endif

#ifdef __CHECKED
#include <bits/checked_stdio.h>
#endif
#endif
