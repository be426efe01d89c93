/* The standard streams, writing and flushing. */
#include "stream.h"
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

static unsigned char buffers[3][PUSH_BACK + BUFFER_SIZE];
static FILE standard[3] = {
    {.buffer = buffers[0] + PUSH_BACK, 0, READABLE | UNDECIDED, &standard[1]},
    {.buffer = buffers[1] + PUSH_BACK, 1, WRITABLE | UNDECIDED, &standard[2]},
    {.buffer = buffers[2] + PUSH_BACK, 2, WRITABLE | UNBUFFERED, NULL},
};
FILE *stdin = &standard[0], *stdout = &standard[1], *stderr = &standard[2];
FILE *__streams = standard;

int __stream_fails(FILE *stream, int error)
{
    stream->flags |= FAILED;
    return __fail(error);
}

static size_t write_all(FILE *stream, const unsigned char *data, size_t size)
{
    size_t done = 0;
    while (done < size) {
        long count = __kernel(SYS_write, stream->file, data + done, size - done);
        if (count <= 0) {
            __stream_fails(stream, count ? -count : EIO);
            break;
        }
        done += count;
    }
    return done;
}

int __flush(FILE *stream)
{
    size_t size = stream->waiting;
    stream->waiting = 0;
    if (stream->next != stream->end) {
        /* A pipe takes nothing back, so its bytes stay here. */
        int error = errno;
        if (__seek(stream->file, stream->next - stream->end, SEEK_CUR) >= 0)
            stream->next = stream->end;
        errno = error;
    }
    return write_all(stream, stream->buffer, size) == size ? 0 : EOF;
}

int fflush(FILE *stream)
{
    if (stream)
        return __flush(stream);
    int result = 0;
    for (stream = __streams; stream; stream = stream->later)
        if (stream->waiting)
            result |= __flush(stream);
    return result;
}

static void flush_all(void)
{
    for (FILE *stream = __streams; stream; stream = stream->later)
        __flush(stream);
}

void __choose_buffering(FILE *stream)
{
    __exit_steps[FLUSH_STREAMS] = flush_all;
    if (stream->flags & UNDECIDED)
        stream->flags ^= UNDECIDED | (__is_terminal(stream->file) ? BY_LINES : 0);
}

size_t __put_bytes(FILE *stream, const void *data, size_t size)
{
    if (!stream->waiting) {
        if (!(stream->flags & WRITABLE))
            return !__stream_fails(stream, EBADF);
        __choose_buffering(stream);
        __flush(stream);
        stream->next = stream->end = NULL;
    }
    if (size > BUFFER_SIZE - stream->waiting && __flush(stream))
        return 0;
    if (size >= BUFFER_SIZE || stream->flags & UNBUFFERED)
        return write_all(stream, data, size);
    memcpy(stream->buffer + stream->waiting, data, size);
    stream->waiting += size;
    return stream->flags & BY_LINES && memchr(data, '\n', size) && __flush(stream) ? 0 : size;
}

size_t fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    size_t total = size * count, done = total ? __put_bytes(stream, data, total) : 0;
    return done && done == total ? count : done ? done / size : 0;
}

int fputc(int c, FILE *stream)
{
    unsigned char byte = c;
    if (stream->waiting && stream->waiting < BUFFER_SIZE && byte != '\n')
        return stream->buffer[stream->waiting++] = byte;
    return __put_bytes(stream, &byte, 1) ? byte : EOF;
}

int putc(int c, FILE *stream) { return fputc(c, stream); }
int putchar(int c) { return fputc(c, stdout); }

int fputs(const char *text, FILE *stream)
{
    size_t length = strlen(text);
    return __put_bytes(stream, text, length) == length ? 1 : EOF;
}

int puts(const char *text)
{
    size_t length = strlen(text);
    if (__put_bytes(stdout, text, length) != length || fputc('\n', stdout) == EOF)
        return EOF;
    return length + 1;
}
