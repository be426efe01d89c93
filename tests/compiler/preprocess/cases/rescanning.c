// Names that come back during their own expansion, and calls that reach past an expansion's end.
#define n 7
#define twice(v) twice(n + (v))
#undef n
#define n 5
#define alias twice
#define table table[1]
#define opening alias(-
#define apply(m) m(pair)
#define pair 3,4
#define same(v) v
#define type() long
#define none
twice(y - 1) + twice(twice(table)) / same(same(alias)(8) + same)(9);
alias(n + (1,2) - pair) ^ opening 6) & apply
    (twice) | apply(apply);
type() row[same()];
#define ping pong ping
#define pong ping pong
ping pong
#define first(a) a * second
#define second(a) first(a)
first(2)(9) first(1)(2)(3)
#define tail same(tail
tail) ;
same none (1) same(same none (1)) same(same(same none (1)))
same
#define between
(2)
same(1
#ifdef between
  2
#else
  3
#endif
)
#define left (
#define right )
#define call(...) __VA_ARGS__
call(same left 4 right)
#define later(m) m none
#define again() count
#define count(k) k later(again)()(k + 1)
count(0) call(count(0)) call(call(call(count(0))))
#define self(a) a(a)
self(self) same(self)(same)
1e+n 0x1p-n 1.n 1+n n.n .5n
__LINE__ same(__COUNTER__ __COUNTER__) __COUNTER__ __INCLUDE_LEVEL__
#define both(a) a a
#define neither(a)
both(__COUNTER__) neither(__COUNTER__) __COUNTER__
#pragma push_macro("n")
#undef n
n
#pragma push_macro("n")
#define n 6
#pragma pop_macro("n")
n
#pragma pop_macro("n")
n
