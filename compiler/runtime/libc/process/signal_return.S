/* Where an x86-64 signal handler returns to. Elsewhere the kernel supplies that. */
#include "../assembly.h"

#ifdef __x86_64__
    .hidden __signal_return
FUNCTION(__signal_return)
    mov $15, %rax
    syscall
END(__signal_return)
#endif
