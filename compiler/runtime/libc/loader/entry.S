/* Where the kernel starts a dynamic program: the library is its interpreter. This calls
   __load_program(stack, _DYNAMIC), and jumps to the address that it gives. */
#include "../assembly.h"

    .hidden __loader_start, __load_program, __end_libraries, _DYNAMIC
FUNCTION(__loader_start)
#if defined __x86_64__
    mov %rsp, %rdi
    lea _DYNAMIC(%rip), %rsi
    call __load_program
    lea __end_libraries(%rip), %rdx
    jmp *%rax
#elif defined __i386__
    mov %esp, %eax
    call 1f
1:  pop %ebx
    add $_GLOBAL_OFFSET_TABLE_ + (. - 1b), %ebx
    lea _DYNAMIC@GOTOFF(%ebx), %ecx
    sub $8, %esp
    push %ecx
    push %eax
    call __load_program
    add $16, %esp
    lea __end_libraries@GOTOFF(%ebx), %edx
    jmp *%eax
#else
    mv a0, sp
    lla a1, _DYNAMIC
    call __load_program
    mv t0, a0
    lla a0, __end_libraries
    jr t0
#endif
END(__loader_start)
