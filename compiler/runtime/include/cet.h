/* For x86 assembly under -fcf-protection. Including it marks the object as protected, so each
   place that an indirect jump or call may reach must then start with _CET_ENDBR. */
#if defined __ASSEMBLER__ && !defined _CET_ENDBR
#if !(__CET__ & 1)
#define _CET_ENDBR
#elif defined __x86_64__
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR endbr32
#endif

#ifdef __CET__
    .pushsection .note.gnu.property, "a", @note
    .balign __SIZEOF_POINTER__
    .long 4, 8 + __SIZEOF_POINTER__, 5
    .string "GNU"
    .long 0xc0000002, 4, __CET__
    .balign __SIZEOF_POINTER__
    .popsection
#endif
#endif
