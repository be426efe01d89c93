/* Opening, closing and positioning streams, and files by name. */
#include "stream.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

/* The flags of `open` for a mode of fopen, or -1. */
static int open_flags(const char *mode)
{
    if (*mode != 'r' && *mode != 'w' && *mode != 'a')
        return __fail(EINVAL);
    return (strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY) |
           (*mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0) |
           (strchr(mode, 'x') ? O_EXCL : 0) | (strchr(mode, 'e') ? O_CLOEXEC : 0);
}

static FILE *attach(FILE *stream, int file, int flags)
{
    int access = flags & O_ACCMODE;
    stream->next = stream->end = NULL;
    stream->file = file;
    stream->flags = (stream->flags & ALLOCATED) | (stream == stderr ? UNBUFFERED : UNDECIDED) |
                    (access != O_WRONLY ? READABLE : 0) | (access != O_RDONLY ? WRITABLE : 0) |
                    (flags & O_APPEND ? APPENDS : 0);
    if (flags & O_APPEND && access == O_WRONLY) {
        int error = errno;
        __seek(file, 0, SEEK_END);
        errno = error;
    }
    return stream;
}

static FILE *new_stream(int file, int flags)
{
    FILE *stream = file < 0 ? NULL : malloc(sizeof *stream + PUSH_BACK + BUFFER_SIZE);
    if (!stream)
        return NULL;
    *stream = (FILE){.flags = ALLOCATED, .later = __streams};
    stream->buffer = (unsigned char *)(stream + 1) + PUSH_BACK;
    return __streams = attach(stream, file, flags);
}

static FILE *owning_stream(int file, int flags)
{
    FILE *stream = new_stream(file, flags);
    if (!stream && file >= 0)
        __kernel(SYS_close, file);
    return stream;
}

FILE *fopen(const char *path, const char *mode)
{
    int flags = open_flags(mode);
    return flags < 0 ? NULL : owning_stream(__open(path, flags, 0666), flags);
}

/* Checks that an open file allows what `flags` ask, and makes it append if they do. */
static int adapt(int file, int flags)
{
    int has = flags < 0 ? -1 : CALL(fcntl, file, F_GETFL);
    if (has < 0)
        return -1;
    if ((has & O_ACCMODE) != O_RDWR && (has ^ flags) & O_ACCMODE)
        return __fail(EINVAL);
    return flags & ~has & O_APPEND && CALL(fcntl, file, F_SETFL, has | O_APPEND) ? -1 : file;
}

FILE *fdopen(int file, const char *mode)
{
    int flags = open_flags(mode);
    return new_stream(adapt(file, flags), flags);
}

FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    int flags = open_flags(mode);
    __flush(stream);
    int file = path && flags >= 0 ? __open(path, flags, 0666) : adapt(stream->file, flags);
    /* The stream keeps its number, which other processes inherit. */
    if (file >= 0 && __kernel(SYS_dup3, file, stream->file, flags & O_CLOEXEC) >= 0) {
        __kernel(SYS_close, file);
        file = stream->file;
    } else if (file != stream->file) {
        __kernel(SYS_close, stream->file);
    }
    attach(stream, file, flags);
    return file < 0 ? NULL : stream;
}

int fclose(FILE *stream)
{
    int result = __flush(stream);
    result |= CALL(close, stream->file);
    stream->next = stream->end;
    stream->file = -1;
    stream->flags &= ALLOCATED;
    if (stream->flags) {
        FILE **link = &__streams;
        while (*link != stream)
            link = &(*link)->later;
        *link = stream->later;
        free(stream);
    }
    return result;
}

/* ISO C lets a stream keep its own buffer. */
int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
        return __fail(EINVAL);
    stream->flags &= ~(BY_LINES | UNBUFFERED | UNDECIDED);
    stream->flags |= mode == _IOLBF ? BY_LINES : mode == _IONBF ? UNBUFFERED : 0;
    return __flush(stream);
}

void setbuf(FILE *stream, char *buffer)
{
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}

int feof(FILE *stream) { return (stream->flags & AT_END) != 0; }
int ferror(FILE *stream) { return (stream->flags & FAILED) != 0; }
void clearerr(FILE *stream) { stream->flags &= ~(AT_END | FAILED); }
int fileno(FILE *stream) { return stream->file < 0 ? __fail(EBADF) : stream->file; }

int fseeko(FILE *stream, off_t offset, int whence)
{
    if (whence == SEEK_CUR)
        offset -= stream->end - stream->next;
    if ((stream->waiting && __flush(stream)) || __seek(stream->file, offset, whence) < 0)
        return -1;
    stream->next = stream->end;
    stream->flags &= ~AT_END;
    return 0;
}

off_t ftello(FILE *stream)
{
    int whence = stream->waiting && stream->flags & APPENDS ? SEEK_END : SEEK_CUR;
    off_t at = __seek(stream->file, 0, whence);
    return at < 0 ? -1 : at + stream->waiting - (stream->end - stream->next);
}

int fseek(FILE *stream, long offset, int whence) { return fseeko(stream, offset, whence); }
int fsetpos(FILE *stream, const fpos_t *position) { return fseeko(stream, *position, SEEK_SET); }
int fgetpos(FILE *stream, fpos_t *position) { return (*position = ftello(stream)) < 0 ? -1 : 0; }

long ftell(FILE *stream)
{
    off_t at = ftello(stream);
    return at > LONG_MAX ? __fail(EOVERFLOW) : at;
}

void rewind(FILE *stream)
{
    fseeko(stream, 0, SEEK_SET);
    clearerr(stream);
}

int rename(const char *old, const char *new) { return CALL(renameat2, HERE, old, HERE, new, 0); }

int remove(const char *path)
{
    enum { REMOVE_FOLDER = 0x200 };
    long answer = __kernel(SYS_unlinkat, HERE, path, 0);
    return answer == -EISDIR ? CALL(unlinkat, HERE, path, REMOVE_FOLDER) : __checked(answer);
}

static int create_temporary(char *pattern)
{
    static unsigned count;
    size_t length = strlen(pattern);
    if (length < 6 || strcmp(pattern + length - 6, "XXXXXX"))
        return __fail(EINVAL);
    for (int tries = 0;; tries++) {
        long long now[2] = {0};
        __kernel(SYS_clock_gettime, 0, now);
        unsigned bits = (now[1] + (__kernel(SYS_getpid) << 14) + count++) * 0x9e3779b9u >> 2;
        for (char *at = pattern + length - 6; *at; at++, bits >>= 5)
            *at = "abcdefghijklmnopqrstuvwxyz234567"[bits & 31];
        int file = __open(pattern, O_RDWR | O_CREAT | O_EXCL, 0600);
        if (file >= 0 || errno != EEXIST || tries == TMP_MAX)
            return file;
    }
}

int mkstemp(char *pattern) { return create_temporary(pattern); }

/* A new file that has already lost its name. */
static int create_nameless(char *name)
{
    int file = create_temporary(strcpy(name, "/tmp/fileXXXXXX"));
    if (file >= 0)
        remove(name);
    return file;
}

FILE *tmpfile(void) { return owning_stream(create_nameless((char[L_tmpnam]){0}), O_RDWR); }

char *tmpnam(char *name)
{
    static char own[L_tmpnam];
    int file = create_nameless(name = name ? name : own);
    return file < 0 || CALL(close, file) ? NULL : name;
}
