/* What libraries that were compiled with glibc's headers commonly call, such as Debian's libz.a. */
#include "../internal.h"

off_t lseek64(int file, off_t offset, int whence) { return __seek(file, offset, whence); }
