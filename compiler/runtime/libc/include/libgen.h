/* The parts of a path. Both functions may write to it. */
#ifndef _LIBGEN_H
#define _LIBGEN_H
char *basename(char *), *dirname(char *);
#endif
