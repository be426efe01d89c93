/* What start-up shares with the loader. */
#pragma once
#include "../elf.h"
#include "../internal.h"

typedef void Constructor(int, char **, char **);

/* Finds the environment and the auxiliary vector on the kernel's stack. */
INTERNAL void __read_stack(Word *stack);
INTERNAL Word __auxiliary(Word type);
INTERNAL const Segment *__find_segment(const Segment *segments, size_t count, unsigned type);

/* All thread-local storage is in one area beside the thread pointer: on x86 below it, on RISC-V
   above. This reserves a block, and gives its distance from the pointer. */
INTERNAL long __place_tls(const Segment *segment);
INTERNAL extern size_t __tls_used;
/* Maps the area, with room for `spare` more bytes, and sets the pointer. */
INTERNAL char *__start_tls(size_t spare);
