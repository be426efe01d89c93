/* Thread-local storage for the one thread. */
#include "start.h"
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { STACK_GUARD = 5 }; /* The word at which x86's ABI has it. */

size_t __tls_used;
static size_t largest_alignment = PAGE;

long __place_tls(const Segment *segment)
{
    size_t alignment = segment->alignment ? segment->alignment : 1;
    if (alignment > largest_alignment)
        largest_alignment = alignment;
#ifdef __riscv
    size_t start = ROUND_UP(__tls_used, alignment < 16 ? 16 : alignment);
    __tls_used = start + segment->size;
    return start;
#else
    __tls_used = ROUND_UP(__tls_used + segment->size, alignment);
    return -__tls_used;
#endif
}

static void set_thread_pointer(char *pointer)
{
#if defined __x86_64__
    __kernel(SYS_arch_prctl, 0x1002, pointer);
#elif defined __i386__
    /* Any free entry; the base; 4 GiB in pages; 32 bits wide and usable. */
    Word descriptor[] = {-1, (Word)pointer, 0xfffff, 0x51};
    __kernel(SYS_set_thread_area, descriptor);
    __asm__ volatile("movl %0, %%gs" : : "r"(descriptor[0] << 3 | 3));
#else
    __asm__ volatile("mv tp, %0" : : "r"(pointer));
#endif
}

char *__start_tls(size_t spare)
{
    size_t size = __tls_used + spare;
    char *area = __map(NULL, size + largest_alignment + PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        _Exit(127);
#ifdef __riscv
    char *pointer = (char *)ROUND_UP((Word)area, largest_alignment);
#else
    char *pointer = (char *)ROUND_UP((Word)area + size, largest_alignment);
    *(char **)pointer = pointer;
    const Word *random = (const Word *)__auxiliary(AT_RANDOM);
    ((Word *)pointer)[STACK_GUARD] = random ? *random << 8 : 0;
#endif
    set_thread_pointer(pointer);
    return pointer;
}
