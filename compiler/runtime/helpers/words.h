/* A machine word, and the integer of two words with libgcc's name for its mode. */
#pragma once

typedef unsigned long Word;
enum { WORD_BITS = 8 * sizeof(Word), HALF_BITS = WORD_BITS / 2 };

#ifdef __x86_64__
typedef unsigned __int128 Double;
typedef __int128 SignedDouble;
#define DOUBLE_NAME(operation, count) __##operation##ti##count
#else
typedef unsigned long long Double;
typedef long long SignedDouble;
#define DOUBLE_NAME(operation, count) __##operation##di##count
#endif

typedef union {
    Double whole;
    struct { Word low, high; };
} Halves;
