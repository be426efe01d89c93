/* Linked into the program, or into a shared library, under every code model. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include "shared.h"

int counter = 5, started;
extern int counter_alias __attribute__((alias("counter")));
const int constants[4] = {1, 2, 3, 4};
char aligned[64] __attribute__((aligned(64))) = "aligned";

__thread int library_tls = 11;
__thread char library_zeros[100];
static __thread volatile int first_own = 21, second_own __attribute__((aligned(64))) = 22;
static __thread volatile int fixed __attribute__((tls_model("initial-exec"))) = 23;

extern int absent(void) __attribute__((weak));
extern int absent_data __attribute__((weak));

int plain(void) { return 1; }
__attribute__((weak)) int overridden(void) { return 0; }
__attribute__((visibility("protected"))) int guarded(void) { return 3; }
__attribute__((constructor)) static void start(void) { started = 1; }

static int seven(void) { return 7; }
static function choose(void) { return seven; }
int chosen(void) CHOSEN(seven);
static int own_choice(void) CHOSEN(seven);

static function volatile pointers[] = {plain, chosen, own_choice, guarded, absent};
static const int *volatile third = &constants[2];
static const char *volatile words[] = {"one", "two", "network" + 3};

int *counter_address(void) { return &counter_alias; }
int *library_tls_address(void) { return &library_tls; }
int *program_tls_address(void) { return &program_tls; }
function plain_address(void) { return plain; }
function chosen_address(void) { return chosen; }

void check_library_thread(void) {
    CHECK(first_own == 21 && second_own == 22 && fixed == 23);
    volatile uintptr_t address = (uintptr_t)&second_own;
    CHECK(address % 64 == 0);
    first_own = second_own = fixed = 0;
}

void check_library(void) {
    CHECK(overridden() == 2 && callback() == 4);
    CHECK(own_choice() == 7 && pointers[2]() == 7 && pointers[2] == own_choice);
    CHECK(pointers[0] == plain && pointers[1] == chosen && pointers[3] == guarded);
    CHECK(!pointers[4] && !absent && !&absent_data);
    CHECK(*third == 3 && strcmp(words[2], "work") == 0);
    if (absent)
        absent();
}
