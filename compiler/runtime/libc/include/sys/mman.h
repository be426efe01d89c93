/* Mapping memory. */
#ifndef _SYS_MMAN_H
#define _SYS_MMAN_H
#include <bits/common.h>

#define PROT_NONE 0
#define PROT_READ 1
#define PROT_WRITE 2
#define PROT_EXEC 4
#define MAP_SHARED 1
#define MAP_PRIVATE 2
#define MAP_FIXED 0x10
#define MAP_ANONYMOUS 0x20
#define MAP_ANON MAP_ANONYMOUS
#define MREMAP_MAYMOVE 1
#define MAP_FAILED ((void *)-1)

void *mmap(void *, size_t, int, int, int, off_t), *mremap(void *, size_t, size_t, int);
int munmap(void *, size_t), mprotect(void *, size_t, int);
#endif
