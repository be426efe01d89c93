/* The address of a thread-local variable, from a module and an offset. A loader gives as the module
   its block's distance from the thread pointer. */
#include "../assembly.h"

#if defined __x86_64__
FUNCTION(__tls_get_addr)
    mov %fs:0, %rax
    add (%rdi), %rax
    add 8(%rdi), %rax
    ret
END(__tls_get_addr)
#elif defined __i386__
FUNCTION(___tls_get_addr)
    mov (%eax), %edx
    add 4(%eax), %edx
    mov %gs:0, %eax
    add %edx, %eax
    ret
END(___tls_get_addr)
#else
FUNCTION(__tls_get_addr)
    lw t0, 0(a0)
    lw a0, 4(a0)
    /* The linker numbers the program's own block 1. It is at the pointer. */
    li t1, 1
    beq t0, t1, 1f
    add a0, a0, t0
1:  add a0, a0, tp
    addi a0, a0, 0x400
    addi a0, a0, 0x400
    ret
END(__tls_get_addr)
#endif
