/* The stack protector's secret, where that is a variable. Each program and library has its own. */
enum { AT_RANDOM = 25 };

/* Without a kernel it stays so: bytes at which copies of strings and of lines stop. */
unsigned long __stack_chk_guard = 0xff0a0d00;

unsigned long __getauxval(unsigned long type) __attribute__((weak, visibility("default")));

/* The first of all constructors, so no guarded function of this module is running. */
__attribute__((constructor(0))) static void choose_guard(void)
{
    const unsigned char *random = __getauxval ? (void *)__getauxval(AT_RANDOM) : 0;
    for (unsigned place = 1; random && place < sizeof __stack_chk_guard; place++)
        ((unsigned char *)&__stack_chk_guard)[place] = random[place];
}
