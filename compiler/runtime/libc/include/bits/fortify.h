/* Under _FORTIFY_SOURCE, a __CHECKED function stands in for one that writes to a buffer. */
#if _FORTIFY_SOURCE > 0
#define __CHECKED extern __inline __attribute__((__always_inline__, __gnu_inline__))
#if _FORTIFY_SOURCE > 2
#define __ROOM(to, of_member) __builtin_dynamic_object_size(to, of_member)
#else
#define __ROOM(to, of_member) __builtin_object_size(to, of_member && _FORTIFY_SOURCE > 1)
#endif
#define __REQUIRE(truth) ((truth) ? (void)0 : __chk_fail())
__NORETURN void __chk_fail(void);
#endif
