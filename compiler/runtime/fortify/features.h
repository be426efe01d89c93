/* glibc grants _FORTIFY_SOURCE=3 by a compiler's version, and ours is too old. So it is asked for
   level 2, whose functions are the same, and then told to measure objects at run time. */
#if _FORTIFY_SOURCE > 2 && defined __OPTIMIZE__
#pragma push_macro("_FORTIFY_SOURCE")
#undef _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2
#include_next <features.h>
#pragma pop_macro("_FORTIFY_SOURCE")

#ifdef __glibc_objsize
#undef __USE_FORTIFY_LEVEL
#undef __glibc_objsize
#undef __glibc_objsize0
#define __USE_FORTIFY_LEVEL 3
#define __glibc_objsize(pointer) __builtin_dynamic_object_size(pointer, 1)
#define __glibc_objsize0(pointer) __builtin_dynamic_object_size(pointer, 0)
#endif
#else
#include_next <features.h>
#endif
