/* Assertions. Each inclusion looks at NDEBUG afresh. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

#if __STDC_VERSION__ >= 201112L
#define static_assert _Static_assert
#endif

__attribute__((__noreturn__))
void __assert_fail(const char *, const char *, unsigned, const char *);
