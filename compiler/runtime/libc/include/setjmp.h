/* Jumps out of functions. */
#ifndef _SETJMP_H
#define _SETJMP_H
#include <bits/common.h>

typedef struct __jump {
    unsigned long long __registers[20], __signal_mask;
    int __has_mask;
} jmp_buf[1];

__attribute__((__returns_twice__)) int setjmp(jmp_buf), _setjmp(jmp_buf);
__NORETURN void longjmp(jmp_buf, int), _longjmp(jmp_buf, int);

#ifdef __WITH_POSIX
typedef jmp_buf sigjmp_buf;
struct __jump *__note_signal_mask(sigjmp_buf, int);
#define sigsetjmp(buffer, saves_mask) setjmp(__note_signal_mask(buffer, saves_mask))
__NORETURN void siglongjmp(sigjmp_buf, int);
#endif
#endif
