/* What the library's own files share. They call one another only by ISO C's or reserved names,
   since a program may define `read` or `index` to mean something else. */
#pragma once
#include <bits/common.h>

#define INTERNAL __attribute__((visibility("hidden")))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ROUND_UP(value, unit) (((value) + (unit) - 1) & -(size_t)(unit))
enum { PAGE = 4096 };

/* Takes up to six words, and gives the kernel's answer: an error is -4095 to -1. */
INTERNAL long __kernel(long number, ...);
/* Turns that answer into -1 and errno. */
INTERNAL long __checked(long answer);
/* Sets errno, and gives -1. */
INTERNAL int __fail(int error);
/* x86-64 leaves the upper half of an int argument undefined, so negative ones need a cast. */
#define CALL(name, ...) __checked(__kernel(SYS_##name, __VA_ARGS__))
#define HERE (-100L) /* AT_FDCWD */

INTERNAL off_t __seek(int descriptor, off_t offset, int whence);
INTERNAL void *__map(void *address, size_t size, int protection, int flags, int file, off_t offset);
INTERNAL int __is_terminal(int descriptor);
INTERNAL int __open(const char *path, int flags, mode_t mode);
/* Writes the strings, up to a null pointer, to the standard error descriptor. */
INTERNAL void __complain(const char *first, ...);
/* Gives `size`, or aborts if that is more than `room`. */
INTERNAL size_t __within(size_t size, size_t room);

/* Unless `file` is negative, the command has it as descriptor `number`. */
INTERNAL pid_t __start_shell(const char *command, int file, int number);
/* The status of a child once it has ended, or -1. */
INTERNAL int __await(pid_t child);

extern char **environ;
INTERNAL extern unsigned long *__auxiliary_vector;
INTERNAL extern const char *__program_name;

/* The steps of `exit`, in order. Each is set by the code that makes it necessary. */
enum { RUN_HANDLERS, END_PROGRAM, END_LIBRARIES, FLUSH_STREAMS, EXIT_STEPS };
INTERNAL extern void (*__exit_steps[EXIT_STEPS])(void);

static inline int is_digit(int c) { return c - (unsigned)'0' < 10; }
static inline int is_space(int c) { return c == ' ' || c - (unsigned)'\t' < 5; }
/* In base 36. It is 36 for what is no digit. */
static inline unsigned digit_value(int c)
{
    return is_digit(c) ? c - '0' : (c | 32) - (unsigned)'a' < 26 ? (c | 32) - 'a' + 10 : 36;
}
