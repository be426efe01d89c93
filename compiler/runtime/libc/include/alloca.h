/* Memory that lasts until the function returns. */
#ifndef _ALLOCA_H
#define _ALLOCA_H
#include <bits/common.h>

#define alloca(size) __builtin_alloca(size)
#endif
