/* The heap. Every operation takes constant time.

   A block starts with a word of size and flags. A free one also holds the links of its bin and ends
   with its size, so that freeing joins neighbours at once. Bins sort free blocks by size, and a bit
   map finds the first that is large enough. Memory comes from brk, or from mmap where that fails;
   each stretch ends with an empty block in use. A very large block has a mapping of its own. */
#include "../internal.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

typedef struct Block {
    size_t head;
    struct Block *next, *previous;
} Block;

enum {
    IN_USE = 1, AFTER_FREE = 2, MAPPED = 4,
    HEAD = sizeof(size_t), GRAIN = 16, SMALLEST = 4 * HEAD,
    EXACT_BINS = 64,  /* Then come eight for each power of two, and the last takes the rest. */
    BINS = 192,
    GROWTH = 128 << 10,
    LARGE = 1 << 20,
};

#define SIZE(block) ((block)->head & -(size_t)GRAIN)
#define AT(block, offset) ((Block *)((char *)(block) + (offset)))
#define WORD_BEFORE(block) (((size_t *)(block))[-1])

static Block *bins[BINS];
static unsigned filled[BINS / 32];
static size_t heap_end, heap_size;

static unsigned bin_of(size_t size)
{
    if (size < EXACT_BINS * GRAIN)
        return size / GRAIN;
    if (size >> 25)
        return BINS - 1;
    int power = 31 - __builtin_clz(size);
    return EXACT_BINS + (power - 10) * 8 + (size >> (power - 3) & 7);
}

static void take_from_bin(Block *block)
{
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous) {
        block->previous->next = block->next;
        return;
    }
    unsigned bin = bin_of(SIZE(block));
    if (!(bins[bin] = block->next))
        filled[bin / 32] &= ~(1u << bin % 32);
}

static void release(Block *block)
{
    size_t size = SIZE(block);
    Block *after = AT(block, size);
    block->head &= ~IN_USE;
    if (!(after->head & IN_USE)) {
        take_from_bin(after);
        size += SIZE(after);
    }
    if (block->head & AFTER_FREE) {
        block = AT(block, -(ssize_t)WORD_BEFORE(block));
        take_from_bin(block);
        size += SIZE(block);
    }
    after = AT(block, size);
    block->head = WORD_BEFORE(after) = size;
    after->head |= AFTER_FREE;
    unsigned bin = bin_of(size);
    block->previous = NULL;
    if ((block->next = bins[bin]))
        block->next->previous = block;
    bins[bin] = block;
    filled[bin / 32] |= 1u << bin % 32;
}

/* Cuts a block that is in use in two, and gives the second. */
static Block *split(Block *block, size_t size)
{
    Block *rest = AT(block, size);
    rest->head = (SIZE(block) - size) | IN_USE;
    block->head -= SIZE(rest);
    return rest;
}

/* The block is in no bin. It is marked as in use, and what it need not hold is freed. */
static void *hand_out(Block *block, size_t size)
{
    block->head |= IN_USE;
    AT(block, SIZE(block))->head &= ~AFTER_FREE;
    if (SIZE(block) - size >= SMALLEST)
        release(split(block, size));
    return AT(block, HEAD);
}

static Block *find(size_t size)
{
    unsigned bin = bin_of(size);
    if (bins[bin] && SIZE(bins[bin]) >= size)
        return bins[bin];
    for (bin++; bin < BINS; bin = (bin | 31) + 1) {
        unsigned bits = filled[bin / 32] >> bin % 32;
        if (bits)
            return bins[bin + __builtin_ctz(bits)];
    }
    return NULL;
}

static char *map(size_t size)
{
    char *area = __map(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return area == MAP_FAILED ? NULL : area;
}

static int grow(size_t size)
{
    size = ROUND_UP(size + GROWTH + heap_size / 16, PAGE);
    size_t start = ROUND_UP((size_t)__kernel(SYS_brk, 0L), GRAIN);
    if (start + size < start || (size_t)__kernel(SYS_brk, start + size) != start + size)
        if (!(start = (size_t)map(size)))
            return 0;
    heap_size += size;
    Block *block = AT(start, -HEAD), *last = AT(block, size);
    if (start != heap_end) {
        block = AT(block, GRAIN);
        block->head = IN_USE;
    }
    heap_end = start + size;
    block->head += (char *)last - (char *)block;
    last->head = IN_USE;
    release(block);
    return 1;
}

/* The size of the block for a request, or 0 with errno set. */
static size_t block_size(size_t request)
{
    if (request > (size_t)-1 / 2 - 2 * LARGE)
        return !__fail(ENOMEM);
    return request < SMALLEST - HEAD ? SMALLEST : ROUND_UP(request + HEAD, GRAIN);
}

static void *from_heap(size_t size)
{
    Block *block = find(size);
    if (!block && !(grow(size) && (block = find(size))))
        return NULL;
    take_from_bin(block);
    return hand_out(block, size);
}

static void *in_mapping(char *area, size_t size)
{
    AT(area, GRAIN - HEAD)->head = size | MAPPED | IN_USE;
    return area + GRAIN;
}

static void *allocate(size_t request)
{
    size_t size = block_size(request);
    if (size < LARGE)
        return size ? from_heap(size) : NULL;
    if (find(size))
        return from_heap(size);
    size = ROUND_UP(size + GRAIN, PAGE);
    char *area = map(size);
    return area ? in_mapping(area, size) : NULL;
}

static Block *block_of(void *memory)
{
    Block *block = AT(memory, -HEAD);
    if ((size_t)memory % GRAIN || !(block->head & IN_USE)) {
        __complain("free or realloc of memory that is not allocated\n", NULL);
        abort();
    }
    return block;
}

void *malloc(size_t request) { return allocate(request); }

void free(void *memory)
{
    if (!memory)
        return;
    Block *block = block_of(memory);
    if (block->head & MAPPED)
        __kernel(SYS_munmap, (char *)memory - GRAIN, SIZE(block));
    else
        release(block);
}

void *calloc(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        total = -1;
    void *memory = allocate(total);
    return memory && !(WORD_BEFORE(memory) & MAPPED) ? memset(memory, 0, total) : memory;
}

/* Without copying, or not at all. */
static void *resize(Block *block, size_t size)
{
    enum { MAY_MOVE = 1 };
    if (block->head & MAPPED) {
        char *area = (char *)block + HEAD - GRAIN;
        size = ROUND_UP(size + GRAIN, PAGE);
        long moved = size == SIZE(block) ? (long)area
                                         : __kernel(SYS_mremap, area, SIZE(block), size, MAY_MOVE);
        return moved & (PAGE - 1) ? NULL : in_mapping((char *)moved, size);
    }
    Block *after = AT(block, SIZE(block));
    if (size > SIZE(block) && !(after->head & IN_USE) && SIZE(block) + SIZE(after) >= size) {
        take_from_bin(after);
        block->head += SIZE(after);
    }
    return size <= SIZE(block) ? hand_out(block, size) : NULL;
}

void *realloc(void *memory, size_t request)
{
    if (!memory)
        return allocate(request);
    size_t size = block_size(request);
    if (!request)
        free(memory);
    if (!request || !size)
        return NULL;
    Block *block = block_of(memory);
    size_t held = SIZE(block) - (block->head & MAPPED ? GRAIN : HEAD);
    void *moved = resize(block, size);
    if (!moved && (moved = allocate(request))) {
        memcpy(moved, memory, held < request ? held : request);
        free(memory);
    }
    return moved;
}

void *aligned_alloc(size_t alignment, size_t request)
{
    if (!alignment || alignment & (alignment - 1)) {
        errno = EINVAL;
        return NULL;
    }
    if (alignment <= GRAIN)
        return allocate(request);
    size_t size = block_size(request), padded = size ? block_size(size + alignment + SMALLEST) : 0;
    char *memory = padded ? from_heap(padded) : NULL;
    if (!memory)
        return NULL;
    Block *front = block_of(memory);
    Block *block = split(front, ROUND_UP((size_t)memory + SMALLEST, alignment) - (size_t)memory);
    release(front);
    return hand_out(block, size);
}

int posix_memalign(void **result, size_t alignment, size_t request)
{
    void *memory = aligned_alloc(alignment < sizeof(void *) ? 0 : alignment, request);
    if (memory)
        *result = memory;
    return memory ? 0 : errno;
}
