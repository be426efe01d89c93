/* setjmp and longjmp: the registers that a call keeps, the stack pointer and the return address. */
#include "../assembly.h"

#if defined __x86_64__
#define EACH(move) move(%rbx, 0); move(%rbp, 8); move(%r12, 16); move(%r13, 24); \
    move(%r14, 32); move(%r15, 40); move(%rcx, 48); move(%rdx, 56)
#define SAVE(register, offset) mov register, offset(%rdi)
#define RESTORE(register, offset) mov offset(%rdi), register
#elif defined __i386__
#define EACH(move) move(%ebx, 0); move(%ebp, 4); move(%esi, 8); move(%edi, 12)
#define SAVE(register, offset) mov register, offset(%edx)
#define RESTORE(register, offset) mov offset(%edx), register
#else
    .macro each move, move_double, move_single
    \move ra, 0(a0)
    \move sp, 4(a0)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    \move s\n, 8 + 4 * \n(a0)
#if defined __riscv_float_abi_double
    \move_double fs\n, 56 + 8 * \n(a0)
#elif defined __riscv_float_abi_single
    \move_single fs\n, 56 + 8 * \n(a0)
#endif
    .endr
    .endm
#endif

FUNCTION(setjmp)
FUNCTION(_setjmp)
#if defined __x86_64__
    lea 8(%rsp), %rcx
    mov (%rsp), %rdx
    EACH(SAVE)
    xor %eax, %eax
#elif defined __i386__
    mov 4(%esp), %edx
    EACH(SAVE)
    lea 4(%esp), %eax
    mov %eax, 16(%edx)
    mov (%esp), %eax
    mov %eax, 20(%edx)
    xor %eax, %eax
#else
    each sw, fsd, fsw
    li a0, 0
#endif
    ret
END(setjmp)
END(_setjmp)

FUNCTION(longjmp)
FUNCTION(_longjmp)
#if defined __x86_64__
    mov %esi, %eax
    cmp $1, %eax
    adc $0, %eax
    EACH(RESTORE)
    mov %rcx, %rsp
    jmp *%rdx
#elif defined __i386__
    mov 4(%esp), %edx
    mov 8(%esp), %eax
    cmp $1, %eax
    adc $0, %eax
    EACH(RESTORE)
    mov 16(%edx), %esp
    jmp *20(%edx)
#else
    each lw, fld, flw
    seqz a0, a1
    add a0, a0, a1
    ret
#endif
END(longjmp)
END(_longjmp)
