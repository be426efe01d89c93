/* An old name for the allocator's part of stdlib.h. */
#ifndef _MALLOC_H
#define _MALLOC_H
#include <stdlib.h>
#endif
