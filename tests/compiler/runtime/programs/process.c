/* Start-up, exit, jumps, signals, the environment, options and atomics. */
#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local int counter = 41;
static _Thread_local _Alignas(64) char zeros[100];
static jmp_buf back;
static volatile sig_atomic_t caught;

__attribute__((constructor)) static void first(void) { printf("constructor %d\n", counter++); }
__attribute__((destructor)) static void last(void) { printf("destructor"); }
static void late(void) { puts("registered during exit"); }
static void handler(void) { puts("handler"), atexit(late); }
static void on_signal(int number) { caught = number; }
static void descend(int depth) { depth ? descend(depth - 1) : longjmp(back, 0); }

static void atomics(void)
{
    static atomic_llong wide = 0xffffffff;
    static atomic_char narrow = 3;
    static atomic_flag flag = ATOMIC_FLAG_INIT;
    long long expected = 1;
    atomic_fetch_add(&wide, 2);
    printf("%d", atomic_compare_exchange_strong(&wide, &expected, 5));
    printf(" %llx %d", expected, atomic_exchange(&narrow, 9));
    printf(" %d %d", atomic_compare_exchange_strong(&wide, &expected, 5), atomic_flag_test_and_set(&flag));
    printf(" %lld %d %d\n", atomic_load(&wide), atomic_load(&narrow), atomic_flag_test_and_set(&flag));
}

int main(int argc, char **argv, char **environment)
{
    printf("%d %d %d %d\n", argc, counter, zeros[99] + (int)((size_t)zeros % 64), !!*environment);
    atexit(handler);
    switch (setjmp(back)) {
    case 0: descend(5);
    case 1: puts("jumped");
    }
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    printf("%d %d\n", caught, signal(SIGUSR1, SIG_IGN) == on_signal);
    setenv("NAME", "one", 0), setenv("NAME", "two", 0), putenv("OTHER=three");
    printf("%s %s", getenv("NAME"), getenv("OTHER"));
    unsetenv("NAME");
    printf(" %d %s %s\n", !getenv("NAME"), setlocale(LC_ALL, NULL), localeconv()->decimal_point);
    char *words[] = {"program", "-ab1", "-b", "2", "-x", "--", "-a", NULL};
    for (int letter; (letter = getopt(7, words, ":ab:")) != -1;)
        printf("%c %s %d\n", letter, letter == 'b' ? optarg : "", optind);
    atomics();
    return 3;
}
