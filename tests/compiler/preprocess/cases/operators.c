// `#`, `##`, variadic macros and _Pragma.
#define text(...) #__VA_ARGS__
#define show(...) text(__VA_ARGS__)
#define join(a, b) a ## b
#define glue(a, b) join(a, b)
#define three(a, b, c) a ## b ## c
#define none
#define same(a) a
text( a  +  b /* gone */ c
   d ) text("q\"\n" '"' '\\' L"w") text() text(\n @ , ,) text(<: %: %:%:)
show(a none b) show(a none+b) show(+none+) show(none a none) show(same( a )same( b ) same()c)
show(same(a)same(b)) show([same( )]) show(x same(none)y) show(join(,) a join(,)b)
three(1,2,3) three(,4,5) three(6,,7) three(8,9,) three(a,,) three(,b,) three(,,c) three(,,)
join(<,<=) join(-,>) join(1e,+) join(.,5) join(L,"s") join(u8,"s") join(L,'c') join(%:,%:)
join(a b, c d) join(no, ne) glue(none, none) join(none, x) join(sa, me)(1) join(x, 1e3)
#define hashes # ## #
#define around(a, b) show(a hashes b)
around(p, q)
#define wide(a) L ## #a
#define alternative(a, b) %:a a %:%: b
wide(x) alternative(l, r)
#define log(format, ...) print(format, ## __VA_ARGS__)
#define named(format, rest...) print(format , ##rest) rest
#define only(...) print(0, ## __VA_ARGS__)
log(a) log(a,) log(a, b, c) log(a, none) log(a, log(b)) named(a) named(a, b, c) only() only(1)
show(log(a,b)) show(log(a, b))
#define maybe(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)
#define pasted(a, ...) a ## __VA_OPT__(b c) ## a
#define inner(a, ...) __VA_OPT__(a ## a x) ## y
#define edge(a, ...) __VA_OPT__(x a ## a) ## y
#define quoted(a, ...) #__VA_OPT__(a ## a  (a) __VA_ARGS__)
maybe(1) maybe(1,) maybe(1, none) maybe(1, 2, 3) pasted(k) pasted(k, 1) pasted(, 1)
inner(, 1) inner(z, 1) inner(z) edge(, 1) edge(z, 1) quoted(, 0) quoted(w) quoted(w, 1, 2)
#define minus -
-minus minus- same(+)+ same(a)same(b) same(1)same(.) same(.)same(.). same(/)/ same(/)* same(L)"s"
#define directive(a) _Pragma(#a)
before directive(omp for "x\n") after same(_Pragma("one") two) text(_Pragma("kept"))
#pragma anything none
