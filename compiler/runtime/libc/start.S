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
    .weak __global_pointer$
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
    /* A linker script need not define any of these. */
    .irp name, __preinit_array_start, __preinit_array_end, __init_array_start, __init_array_end, \
        __fini_array_start, __fini_array_end, __ehdr_start
    .weak \name
    .hidden \name
    .dc.a \name
    .endr

    .section .note.GNU-stack, "", @progbits
