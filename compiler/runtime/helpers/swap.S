/* _Bool __pycc_swap_two_words(void *object, void *expected, const void *desired), on x86. */
#include <cet.h>
#ifndef __riscv
    .text
    .globl __pycc_swap_two_words
    .hidden __pycc_swap_two_words
    .type __pycc_swap_two_words, @function
__pycc_swap_two_words:
#ifdef __x86_64__
    push %rbx
    mov (%rdx), %rbx
    mov 8(%rdx), %rcx
    mov (%rsi), %rax
    mov 8(%rsi), %rdx
    lock cmpxchg16b (%rdi)
    mov %rax, (%rsi)
    mov %rdx, 8(%rsi)
    pop %rbx
#else
    push %ebx
    push %esi
    push %edi
    mov 16(%esp), %edi
    mov 20(%esp), %esi
    mov 24(%esp), %edx
    mov (%edx), %ebx
    mov 4(%edx), %ecx
    mov (%esi), %eax
    mov 4(%esi), %edx
    lock cmpxchg8b (%edi)
    mov %eax, (%esi)
    mov %edx, 4(%esi)
    pop %edi
    pop %esi
    pop %ebx
#endif
    sete %al
    movzbl %al, %eax
    ret
    .size __pycc_swap_two_words, . - __pycc_swap_two_words
#endif
    .section .note.GNU-stack, "", @progbits
