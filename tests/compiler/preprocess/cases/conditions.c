// Conditional groups and their arithmetic. Each word that is left starts with "yes".
#define ONE 1
#define IS(x) defined x
#define ADD(a, b) a + b
#if -1 < 0 && -1 > 0u && 0xffffffffffffffff > 0 && 4294967296 * 2 == 0x200000000
yes_64_bits
#endif
#if -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && (1 << 63) < 0 && -1u >> 63 == 1
yes_division
#endif
#if (1 ? -1 : 0u) > 0 && (0 ? 1 : 2) == 2 && (0 ? 1 : 0 ? 2 : 3) == 3 && !(0u < 1) - 1 < 0
yes_choice
#endif
#if (0 && 1 / 0) || 1 || 1 % 0 || (1 ? 1 : 1 / 0)
yes_short_circuit
#endif
#if 010 == 8 && 0b11 == 3 && 10ULL == 10llu && ~0 == -1 && (2 | 1 ^ 3 & 6) == 3 && 3 >= 3 != 2 <= 1
yes_numbers
#endif
#if 'a' == 97 && '\n' == 10 && '\377' < 0 && '\x41' == 'A' && 'ab' == 0x6162 && L'é' == 0xe9
yes_characters
#endif
#if defined ONE && defined(ONE) && !defined TWO && TWO == 0 && ADD(1, 2) * 2 == 5 && !IS(TWO)
yes_defined
#endif
#if defined __has_include && __has_include("conditions.c") && !__has_include(<no/ONE.h>)
yes_has_include
#endif
#if __has_attribute(packed) && !__has_attribute(nonsense) && __has_builtin(__builtin_expect)
yes_features
#endif
#if 0
  don't "/*" look
  /* comment
#else
  */ #if nonsense (
  #bad directive
  // /*
  "#endif" # endif
  %:else
  # /* */ endif
#elif 0
no
#elif ONE
yes_elif
#elif 1 / 0
no
#else
no
#endif
#ifndef ONE
no
/* before */ %: else
yes_digraph
#endif
#
#def\
ine SPL\
ICED yes_\
spliced // a comment that goes on \
no
SPLICED
#define café yes_extended
caf\u00e9
#line 500 "other.c"
#if __LINE__ == 500
yes_line __FILE__
#endif
