/* BSD's odds and ends. */
#ifndef _SYS_PARAM_H
#define _SYS_PARAM_H
#include <bits/common.h>

#include <endian.h>
#include <limits.h>
#include <sys/types.h>

#define MAXPATHLEN 4096
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
