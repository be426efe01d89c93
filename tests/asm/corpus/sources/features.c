/* What makes a compiler write unusual directives, relocations and instructions. */
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define TLS(model) __thread __attribute__((tls_model(model)))

extern TLS("global-dynamic") int far_counter;
extern TLS("initial-exec") long near_counter;
static TLS("local-dynamic") int own_counters[3] = {1, 2, 3};
static TLS("local-exec") char scratch[40];

__attribute__((common)) int tentative[10];
__attribute__((weak)) int replaceable = 3;
__attribute__((visibility("hidden"))) int hidden = 4;
__attribute__((visibility("protected"))) int shielded = 5;
__attribute__((aligned(256))) char page[300];
__attribute__((section(".settings"), used)) static const short settings[] = {-1, 2, -3};
static char large[1 << 20];
extern int absent(int) __attribute__((weak));
static int renamed(int) __attribute__((weakref("real_name")));
extern void sink(const void *, ...);
extern void fail(void) __attribute__((noreturn, cold));

const char *const words[] = {"", "quote\"s", "back\\slash", "\1\177\200\377", "tab\t;#/*", "é"};
const wchar_t *wide = L"wide \x263a";
const long double extended[] = {1.5L, -0.0L, 3.141592653589793238L};
char *inside = &page[17];
struct { unsigned low : 3, high : 13; int64_t wide; float ratio; } bits = {5, 999, -1, 0.1f};

int count(int i) { return ++far_counter + near_counter++ + own_counters[i]++ + scratch[i]++; }
int other_name(int) __attribute__((alias("count")));
__attribute__((constructor(200))) static void early(void) { large[hidden] = 1; sink(large); }
__attribute__((destructor)) static void late(void) { sink(absent ? &tentative[2] : 0, renamed); }

int choose(int key, int x) {
    switch (key) {
    case 0: return x * 10;
    case 1: return x / 7;
    case 2: return x % replaceable;
    case 3: return count(x) << 3;
    case 4: return shielded ^ ~x;
    case 5: fail();
    case 7: return __builtin_popcount(x) + __builtin_clz(x) + __builtin_bswap32(x);
    default: return -x;
    }
}

int interpret(const unsigned char *code) {
    static const int steps[] = {&&add - &&add, &&twice - &&add, &&stop - &&add};
    int value = 0;
add:
    value++;
    goto *(&&add + steps[*code++]);
twice:
    value *= 2;
    goto *(&&add + steps[*code++]);
stop:
    return value;
}

double average(int n, ...) {
    va_list list;
    long double sum = 0;
    va_start(list, n);
    for (int i = 0; i < n; i++)
        sum += i & 1 ? va_arg(list, double) : va_arg(list, uint64_t);
    va_end(list);
    return sum / n + extended[n & 1];
}

static void release(char **held) { sink(*held); }

void frames(int n) {
    _Alignas(64) char aligned[5000];
    char varying[n];
    __attribute__((cleanup(release))) char *held = varying;
    sink(aligned, held, __builtin_return_address(0));
}

int exchange(int *p, short *q, int x) {
    __atomic_fetch_add(p, x, __ATOMIC_SEQ_CST);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    __atomic_store_n(q, x, __ATOMIC_RELEASE);
    return __atomic_compare_exchange_n(p, &x, 9, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

#define LOOP(name, type, step)                                                       \
    void name(type *restrict a, const type *restrict b, const int *at, int n) {      \
        for (int i = 0; i < n; i++)                                                  \
            a[i] = step;                                                             \
    }
LOOP(fused, float, a[i] * b[i] + 2.5f)
LOOP(gathered, double, b[at[i]] - at[i])
LOOP(clamped, uint8_t, a[i] + b[i] > 255 ? 255 : a[i] + b[i])
LOOP(shifted, int16_t, (b[2 * i] >> 3) * b[2 * i + 1])
LOOP(widened, int64_t, b[i] * at[i] + 0x123456789abcLL)
LOOP(divided, uint64_t, b[i] / (a[i] | 1) + (b[i] << (at[i] & 63)))

struct block { long items[70]; };
struct block copy(const struct block *from) { struct block to = *from; to.items[3] = 0; return to; }
_Complex float product(_Complex float a, _Complex float b) { return a * b; }
