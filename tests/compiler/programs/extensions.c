/* GNU C: statement expressions, typeof, attributes, assembler names and inline assembly. */
#include "check.h"

#define MAX(a, b) ({ __auto_type x = (a); typeof(b) y = (b); x > y ? x : y; })
#define FIRST_ODD(list) \
    ({ __label__ found; int *p = list; for (;; p++) if (*p & 1) goto found; found: *p; })

static char log[16], *logged = log;
static void note(char *c) { *logged++ = *c; *c = 0; }
#define NOTED(name, c) char name __attribute__((cleanup(note))) = c

static int cleans(void)
{
    NOTED(a, 'a');
    for (int i = 0; i < 2; i++) {
        NOTED(b, 'b');
        if (!i) continue;
        NOTED(c, 'c');
        break;
    }
    { NOTED(d, 'd'); goto out; }
out:
    return a + ({ NOTED(e, 'e'); e; }) - 'e';
}

static int leaves_midway(int x) { return 1 + ({ if (x) return 10; 2; }) + ({ while (x); 3; }); }

int renamed(void) __asm__("real_name");
int renamed(void) { return 5; }
int real_name(void);
int other_name(void) __attribute__((alias("real_name")));
extern int absent(void) __attribute__((weak));
static int started;
__attribute__((constructor)) static void start(void) { started = 1; }
__extension__ typedef __signed__ long long __attribute__((aligned(16))) Spaced;
static int *__attribute__((unused)) __restrict (__attribute__((unused)) unused);
enum __attribute__((packed)) tiny { TINY __attribute__((unused)) = 200 };
__asm__(".data\n.balign 4\nfrom_assembly: .long 77\n.text");
extern int from_assembly __attribute__((visibility("hidden")));

static int assembled(int a, int b)
{
    int stored;
#ifdef __riscv
    __asm__("add %0, %0, %[b]\n\taddi %0, %0, %2" : "+r"(a) : [b] "r"(b), "i"(2 + 1));
    __asm__ __volatile__("sw %1, %0" : "=m"(stored) : "r"(a) : "memory");
#else
    __asm__("addl %[b], %0\n\taddl %2, %0" : "+r"(a) : [b] "r"(b), "i"(2 + 1) : "cc");
    __asm__ __volatile__("movl %1, %0" : "=m"(stored) : "r"(a) : "memory");
#endif
    asm("nop");
    return stored;
}

int main(void)
{
    int list[] = {2, 4, 7, 9}, i = 0;
    CHECK(MAX(i++, -1.5) == 0 && i == 1 && FIRST_ODD(list) + FIRST_ODD(list + 3) == 16);
    CHECK(cleans() == 'a' && strcmp(log, "bcbdea") == 0);
    CHECK(leaves_midway(0) == 6 && leaves_midway(1) == 10);
    CHECK(real_name() == 5 && other_name() == 5 && !absent && started);
    CHECK(__alignof__(Spaced) == 16 && sizeof(enum tiny) == 1);
    CHECK(from_assembly == 77 && assembled(10, 20) == 33);
    return failures;
}
