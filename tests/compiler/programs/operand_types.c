/* Types that macros ask after: of `?:` with a null pointer constant, and of `v++`. */
#include "check.h"

#define IS_NULL(value) HAS_TYPE(1 ? (int *)0 : (value), int *)
#define IS_NOT_NULL(value) HAS_TYPE(1 ? (int *)0 : (value), void *)
#define TYPE_IS(value, type) HAS_TYPE((__typeof__(value) *)0, type *)
struct pair { int first, second; };
typedef int Wide __attribute__((aligned(32)));
enum { ZERO };

int main(void)
{
    volatile int v = 0;
    _Atomic int atomic;
    Wide wide;

    IS_NULL((void *)0);
    IS_NULL((void *)(1 - 1));
    IS_NULL((void *)(ZERO && 1 ? 2 : -ZERO));
    IS_NULL((void *)(int)0.0);
    IS_NULL((void *)(__builtin_offsetof(struct pair, second) * 0));
    IS_NULL(__builtin_choose_expr(1, (void *)0, 0));
    IS_NOT_NULL((void *)(void *)0);
    IS_NOT_NULL((void *)(char *)0);
    IS_NOT_NULL((void *)(long)(void *)0);
    IS_NOT_NULL((void *)0 + 0);
    IS_NOT_NULL(1 ? (void *)0 : 0);
    IS_NOT_NULL((void *)(int)(0.0 + 0.0));
    IS_NOT_NULL((void *)&((struct pair *)0)->first);
    IS_NOT_NULL((void *)((long)&((struct pair *)0)->second * 0));
    IS_NOT_NULL((void *)(0 && v));
    IS_NOT_NULL((void *)(1 ? 0 : v));
    IS_NOT_NULL((void *)({ 0; }));

    TYPE_IS(v++, volatile int);
    TYPE_IS(--v, volatile int);
    TYPE_IS(v += 1, int);
    TYPE_IS(-v, int);
    TYPE_IS(atomic++, int);
    CHECK(_Alignof(__typeof__(wide++)) == 32 && v == 0);
    return failures;
}
