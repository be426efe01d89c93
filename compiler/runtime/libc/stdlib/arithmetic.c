/* Absolute values, quotients with remainders, and random numbers. */
#include <inttypes.h>
#include <stdlib.h>

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
intmax_t imaxabs(intmax_t x) { return x < 0 ? -x : x; }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }

static unsigned state = 1;

/* A counter with an odd step, scrambled: the period is 2 to the 32, and low bits are as good as
   high ones. */
static int next_random(unsigned *counter)
{
    unsigned x = *counter += 0x9e3779b9;
    x = (x ^ x >> 16) * 0x21f0aaad;
    x = (x ^ x >> 15) * 0x735a2d97;
    return (x ^ x >> 15) >> 1;
}

int rand(void) { return next_random(&state); }
int rand_r(unsigned *seed) { return next_random(seed); }
long random(void) { return next_random(&state); }
void srand(unsigned seed) { state = seed; }
void srandom(unsigned seed) { state = seed; }
