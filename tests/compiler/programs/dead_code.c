/* What cannot be reached is not compiled, so it may name what does not exist. */
#include "check.h"

int missing(void);
__attribute__((visibility("hidden"))) extern int missing_variable;
static inline int only_when_dead(void) { return missing(); }
static inline int never_used(void) { return only_when_dead(); }
static _Noreturn void stop(void) { for (;;); }

static int after_jumps(int x)
{
    if (x < 0) {
        stop();
        missing();
    }
    goto end;
    missing();
end:
    return x;
    missing();
}

int main(void)
{
    if (0) missing();
    if (0) only_when_dead();
    if (sizeof(int) == 3) missing_variable++; else CHECK(1);
    if (HIDE(1) && 0) missing();
    if (HIDE(0) || 1) CHECK(1); else missing();
    if (HIDE(1) & 0) missing();
    if (HIDE(1) ? 0 : 0) missing();
    if (!"text") missing();
    while (0) missing();
    for (; 0; missing()) missing();
    do { break; } while (missing());
    switch (sizeof(short)) {
    case 1: missing(); break;
    case 2: break;
    default: missing();
    }
    CHECK((1 ? 2 : missing()) == 2 && !(0 && missing()) && (1 || missing()));
    CHECK(__builtin_constant_p(HIDE(1)) ? missing() : 1);
    CHECK(after_jumps(3) == 3);
    return failures;
}
