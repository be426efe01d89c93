/* Soft float for double. On x86 only conversions need it. */
typedef double Float;
typedef unsigned long long Bits;
#define MODE df
#define WIDTH 64
#define PRECISION 53
#ifdef __riscv
#define WITH_ARITHMETIC
#endif
#include "soft_float.h"
