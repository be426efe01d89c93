/* Streams to and from shell commands. */
#include "stream.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

FILE *popen(const char *command, const char *mode)
{
    int ends[2], writes = *mode == 'w';
    if (!writes && *mode != 'r')
        errno = EINVAL;
    if ((!writes && *mode != 'r') || CALL(pipe2, ends, O_CLOEXEC))
        return NULL;
    FILE *stream = fdopen(ends[writes], writes ? "w" : "r");
    if (!stream) {
        __kernel(SYS_close, ends[writes]);
    } else if ((stream->command = __start_shell(command, ends[!writes], !writes)) < 0) {
        fclose(stream);
        stream = NULL;
    }
    __kernel(SYS_close, ends[!writes]);
    return stream;
}

int pclose(FILE *stream)
{
    pid_t command = stream->command;
    fclose(stream);
    return __await(command);
}
