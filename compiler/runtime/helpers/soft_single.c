/* Soft float for float. On x86 only conversions need it. */
typedef float Float;
typedef unsigned Bits;
#define MODE sf
#define WIDTH 32
#define PRECISION 24
#ifdef __riscv
#define WITH_ARITHMETIC
#endif
#include "soft_float.h"
