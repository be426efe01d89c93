/* Prints "ok" and nothing else if it was linked well with library.c. */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include "shared.h"

extern char **environ;
__thread int program_tls = 31;
static __thread volatile long long own_zero, own_one = 1;

int overridden(void) { return 2; }
int callback(void) { return 4; }

static int eight(void) { return 8; }
static function choose(void) { return eight; }
int program_choice(void) CHOSEN(eight);

static function volatile pointers[] = {plain, chosen, program_choice};
static const function constant_pointers[] = {plain, chosen, program_choice};
static int *volatile counter_pointer = &counter;
static size_t (*volatile measure)(const char *) = strlen;

static void *check_thread(void *unused) {
    CHECK(library_tls == 11 && program_tls == 31 && own_zero == 0 && own_one == 1);
    CHECK(library_zeros[99] == 0);
    CHECK(library_tls_address() == &library_tls && program_tls_address() == &program_tls);
    library_tls = program_tls = own_zero = own_one = library_zeros[99] = 9;
    check_library_thread();
    errno = 0;
    strtol("99999999999999999999999", NULL, 10);
    CHECK(errno == ERANGE);
    return unused;
}

static void check_addresses(void) {
    for (volatile int i = 0; i < 3; i++)
        CHECK(pointers[i] == constant_pointers[i]);
    CHECK(plain() == 1 && pointers[0] == plain && plain_address() == plain);
    CHECK(chosen() == 7 && pointers[1] == chosen && chosen_address() == chosen);
    CHECK(program_choice() == 8 && pointers[2]() == 8 && pointers[2] == program_choice);
    CHECK(measure == strlen && measure("four") == 4);
    CHECK(++counter == 6 && counter_address() == &counter && counter_pointer == &counter);
    volatile uintptr_t address = (uintptr_t)aligned;
    CHECK(address % 64 == 0 && strcmp(aligned, "aligned") == 0 && constants[3] == 4);
}

int main(void) {
    pthread_t thread;
    CHECK(started);
    check_addresses();
    check_library();
    check_thread(NULL);
    CHECK(pthread_create(&thread, NULL, check_thread, NULL) == 0 && !pthread_join(thread, NULL));
    clearenv();
    setenv("A", "1", 1);
    CHECK(strcmp(environ[0], "A=1") == 0);
    fputs("ok\n", stdout);
}
