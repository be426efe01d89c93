#include "check.h"

#ifdef __x86_64__
typedef unsigned __int128 pair;
#else
typedef unsigned long long pair;
#endif
int counter = 5, table[4] = {10, 20, 30, 40};

static void registers(int three, int four) {
    int sum, other;
    asm("addl %2, %0" : "=r"(sum) : "0"(three), "g"(four) : "cc");
    CHECK(sum == 7);
    asm("imull %[by], %[total]" : [total] "+r"(sum) : [by] "irm"(6));
    CHECK(sum == 42);
    asm("movl %1, %0\n\taddl %2, %0" : "=&r"(sum) : "r"(three), "r"(four));
    CHECK(sum == 7);
    asm("xchgl %0, %1" : "=S"(sum), "=D"(other) : "0"(three), "1"(four));
    CHECK(sum == 4 && other == 3);
    asm("shll %b2, %0" : "=d"(sum) : "0"(three), "cI"(four));
    CHECK(sum == 48);
    asm("leal (%%eax,%%ebx), %%ecx" : "=c"(sum) : "a"(three), "b"(four));
    CHECK(sum == 7 && counter == 5);
    asm("negl %0" : [x] "=rm"(sum) : "[x]"(three));
    CHECK(sum == -3);
    register int chosen asm("edi") = four;
    asm("incl %%edi" : "+r"(chosen));
    CHECK(chosen == 5);
    pair product;
    asm("mul%z2 %2" : "=A"(product) : "a"(-1L), "r"((long)four));
    CHECK(product == (pair)-1UL * 4);
}

static void widths(unsigned short half) {
    unsigned char flag;
    asm("xchgb %b0, %h0" : "+Q"(half));
    CHECK(half == 0x3412);
    asm("cmpw %w1, %w1; sete %0" : "=q"(flag) : "r"(half));
    CHECK(flag == 1);
    long whole;
    asm("movzwl %1, %k0" : "=r"(whole) : "r"(half));
    CHECK(whole == 0x3412);
}

static void memory(int *pointer, int index) {
    int local = 1, got;
    asm("addl %1, %0" : "+m"(local) : "n"(9));
    asm("lock; incl %0" : "+m"(counter));
    asm("movl %1, %0" : "=r"(got) : "m"(pointer[index]));
    asm("movl %1, %0" : "=m"(table[0]) : "ri"(got));
    CHECK(local == 10 && counter == 6 && table[0] == 30);
    asm("movl %c2(%1), %0; addl $%n2, %0" : "=r"(got) : "r"(pointer), "i"(4) : "memory");
    CHECK(got == 16);
    asm("{movl $1, %0|mov %0, 1}; jmp over%=; incl %0\nover%=:" : "=r"(got));
    CHECK(got == 1);
    asm volatile("" ::: "memory");
    asm("nop # 100%");
}

static void floats(double real) {
    double root;
    unsigned bits;
    asm("sqrtsd %1, %0" : "=x"(root) : "xm"(real));
    asm("movl %1, %0" : "=r"(bits) : "r"(1.0f));
    CHECK(root == 1.5 && bits == 0x3f800000);
}

static int overwritten(void) {
    asm volatile("xorl %%eax, %%eax; xorl %%ebx, %%ebx; xorl %%esi, %%esi; xorl %%edi, %%edi"
                 ::: "eax", "%ebx", "esi", "edi", "xmm1");
    return counter;
}

int main(void) {
    registers(3, 4);
    widths(0x1234);
    memory(table, 2);
    floats(2.25);
    CHECK(table[1] * 2 + (table[2] * 3 + overwritten()) == 136);
    unsigned a, b, c, d;
    asm("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(0), "2"(0));
    CHECK(a > 0 && b != 0 && c != 0 && d != 0 && counter == 6);
    return DONE();
}
