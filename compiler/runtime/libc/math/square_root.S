/* double __square_root(double), where an instruction does it. */
#include "../assembly.h"

#if !defined __riscv || __riscv_flen >= 64
    .hidden __square_root
FUNCTION(__square_root)
#if defined __x86_64__
    sqrtsd %xmm0, %xmm0
#elif defined __i386__
    sqrtsd 4(%esp), %xmm0
    movsd %xmm0, 4(%esp)
    fldl 4(%esp)
#elif defined __riscv_float_abi_double
    fsqrt.d fa0, fa0
#else
    addi sp, sp, -16
    sw a0, 0(sp)
    sw a1, 4(sp)
    fld fa0, 0(sp)
    fsqrt.d fa0, fa0
    fsd fa0, 0(sp)
    lw a0, 0(sp)
    lw a1, 4(sp)
    addi sp, sp, 16
#endif
    ret
END(__square_root)
#endif
