/* A program's first instructions. They call __libc_start(stack, end_libraries, &program).

   The linker puts code that seldom runs before all other, so -Ttext gives this its address. */
    .section .text.unlikely, "ax", @progbits
    .globl _start
    .type _start, @function
_start:
#if defined __x86_64__
    xor %ebp, %ebp
    mov %rsp, %rdi
    mov %rdx, %rsi
    lea program(%rip), %rdx
    and $-16, %rsp
    call __libc_start@PLT
    hlt
#elif defined __i386__
    xor %ebp, %ebp
    mov %esp, %eax
    and $-16, %esp
    call 1f
1:  pop %ebx
    add $_GLOBAL_OFFSET_TABLE_ + (. - 1b), %ebx
    lea program@GOTOFF(%ebx), %ecx
    push %ebp
    push %ecx
    push %edx
    push %eax
    call __libc_start@PLT
    hlt
#else
    .option push
    .option norelax
    lla gp, __global_pointer$
    .option pop
    li s0, 0
    mv a1, a0
    mv a0, sp
    lla a2, program
    call __libc_start@plt
    unimp
#endif
    .size _start, . - _start

    .section .data.rel.ro, "aw", @progbits
    .balign __SIZEOF_POINTER__
program:
    .dc.a main
    .dc.a __preinit_array_start, __preinit_array_end
    .dc.a __init_array_start, __init_array_end
    .dc.a __fini_array_start, __fini_array_end
    .weak __ehdr_start
    .hidden __ehdr_start
    .dc.a __ehdr_start

    .section .note.GNU-stack, "", @progbits
