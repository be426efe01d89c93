/* Hand-written assembly inside compiler output, in the manner of kernels and C libraries. */

__asm__(".pushsection .note.example, \"a\", @note\n"
        ".balign 4\n"
        ".long 2f - 1f, 4f - 3f, 1\n"
        "1: .asciz \"example\"\n"
        "2: .balign 4\n"
        "3: .long 0x01020304\n"
        "4: .popsection");

int old_version(void) { return 1; }
__asm__(".symver old_version, version@V1");

#define RECORD(label) \
    ".pushsection .records, \"a\"; .balign 4; .long " label " - .; .popsection\n"

int probed(int x) {
    __asm__ volatile("1: nop\n" RECORD("1b") ".rept 3\n nop\n .endr");
    __asm__ goto("2: nop\n" RECORD("2b") RECORD("%l0") : : : : taken);
    return x;
taken:
    return x + 1;
}

#ifdef __riscv
long cycles(void) {
    long value;
    __asm__ volatile("rdcycle %0" : "=r"(value));
    return value;
}

int swap(int *p, int x) {
    int old, failed;
    __asm__ volatile("1: lr.w.aq %0, %2; sc.w.rl %1, %3, %2; bnez %1, 1b # try again"
                     : "=&r"(old), "=&r"(failed), "+A"(*p) : "r"(x) : "memory");
    return old;
}

void *pointer(void) {
    void *p;
    __asm__(".option push\n.option norelax\nla %0, __global_pointer$\n.option pop" : "=r"(p));
    __asm__ volatile(".insn r 0x33, 0, 0, %0, %0, zero\nfence rw, w\necall" : "+r"(p));
    return p;
}
#else
long cycles(void) {
    unsigned low, high;
    __asm__ volatile("lfence; rdtsc" : "=a"(low), "=d"(high));
    return low ^ high;
}

int swap(int *p, int x) {
    __asm__ volatile("lock; xadd{l %0, %1| %1, %0} # returns the old value" : "+r"(x), "+m"(*p));
    return x;
}

void fill(void *to, unsigned long n) {
    __asm__ volatile("cld\n\trep stosb\n\tpause" : "+D"(to), "+c"(n) : "a"(0) : "memory");
}
#endif
