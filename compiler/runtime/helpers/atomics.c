/* Atomic operations that no instruction does, under libatomic's names.

   All are loops round one compare-and-swap. That holds a lock, except on RISC-V without the A
   extension, where nothing can: there they are right for one thread only. */
#include "words.h"

typedef __SIZE_TYPE__ Size;

#if defined __riscv && !defined __riscv_atomic
#define LOCK()
#define UNLOCK()
#else
static int is_locked;
#define LOCK() while (__atomic_exchange_n(&is_locked, 1, __ATOMIC_SEQ_CST)) {}
#define UNLOCK() __atomic_store_n(&is_locked, 0, __ATOMIC_SEQ_CST)
#endif

/* C code cannot define a built-in function's name, so the symbol is given separately. */
#define DEFINE(type, name, parameters) \
    type atomic_##name parameters __asm__("__atomic_" #name); \
    type atomic_##name parameters

_Bool __pycc_swap_two_words(void *object, void *expected, const void *desired);

static void copy(void *to, const void *from, Size size)
{
    while (size--)
        ((volatile char *)to)[size] = ((const volatile char *)from)[size];
}

static _Bool swap_if(Size size, void *object, void *expected, const void *desired)
{
#ifndef __riscv
    /* GCC's code may use the instruction on the same object. */
    if (size == sizeof(Double) && (size == 8 || (Word)object % size == 0))
        return __pycc_swap_two_words(object, expected, desired);
#endif
    Size same = 0;
    LOCK();
    while (same < size && ((char *)object)[same] == ((char *)expected)[same])
        same++;
    if (same == size)
        copy(object, desired, size);
    else
        copy(expected, object, size);
    UNLOCK();
    return same == size;
}

DEFINE(_Bool, compare_exchange, (Size size, void *object, void *expected, void *desired))
{
    return swap_if(size, object, expected, desired);
}

DEFINE(void, load, (Size size, void *object, void *result))
{
    swap_if(size, object, result, result);
}

DEFINE(void, exchange, (Size size, void *object, void *value, void *result))
{
    char old[size];
    copy(old, object, size);
    while (!swap_if(size, object, old, value)) {}
    copy(result, old, size);
}

DEFINE(void, store, (Size size, void *object, void *value))
{
    char old[size];
    atomic_exchange(size, object, value, old);
}

#define UPDATE(Type, name, formula) \
    DEFINE(Type, name, (Type *object, Type value)) \
    { \
        Type old = *object, new; \
        do \
            new = formula; \
        while (!swap_if(sizeof old, object, &old, &new)); \
        return old; \
    }

#define OPERATIONS(Type, size) \
    UPDATE(Type, exchange_##size, value) \
    UPDATE(Type, fetch_add_##size, old + value) \
    UPDATE(Type, fetch_sub_##size, old - value) \
    UPDATE(Type, fetch_and_##size, old & value) \
    UPDATE(Type, fetch_or_##size, old | value) \
    UPDATE(Type, fetch_xor_##size, old ^ value) \
    UPDATE(Type, fetch_nand_##size, ~(old & value)) \
    DEFINE(void, store_##size, (Type *object, Type value)) \
    { \
        atomic_exchange_##size(object, value); \
    } \
    DEFINE(Type, load_##size, (Type *object)) \
    { \
        Type value = 0; \
        swap_if(size, object, &value, &value); \
        return value; \
    } \
    DEFINE(_Bool, compare_exchange_##size, (Type *object, Type *expected, Type desired)) \
    { \
        return swap_if(size, object, expected, &desired); \
    }

#ifdef __riscv
OPERATIONS(unsigned char, 1)
OPERATIONS(unsigned short, 2)
OPERATIONS(unsigned, 4)
#endif
#ifdef __x86_64__
OPERATIONS(Double, 16)
#else
OPERATIONS(Double, 8)
#endif
