/* Classes of characters, in the C locale. */
#include "../internal.h"

#define WITHIN(c, first, last) ((unsigned)(c) - (first) <= (last) - (first))

int isalpha(int c) { return WITHIN(c | 32, 'a', 'z'); }
int isdigit(int c) { return WITHIN(c, '0', '9'); }
int isalnum(int c) { return digit_value(c) < 36; }
int isxdigit(int c) { return digit_value(c) < 16; }
int islower(int c) { return WITHIN(c, 'a', 'z'); }
int isupper(int c) { return WITHIN(c, 'A', 'Z'); }
int isspace(int c) { return is_space(c); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return WITHIN(c, 0, 31) || c == 127; }
int isprint(int c) { return WITHIN(c, ' ', '~'); }
int isgraph(int c) { return WITHIN(c, '!', '~'); }
int ispunct(int c) { return WITHIN(c, '!', '~') && digit_value(c) == 36; }
int isascii(int c) { return WITHIN(c, 0, 127); }
int toascii(int c) { return c & 127; }
int tolower(int c) { return WITHIN(c, 'A', 'Z') ? c + 32 : c; }
int toupper(int c) { return WITHIN(c, 'a', 'z') ? c - 32 : c; }
