/* Reading from streams. */
#include "stream.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

/* One read from the file. It gives 0 at the end and on an error. */
static size_t read_some(FILE *stream, unsigned char *to, size_t size)
{
    if (!(stream->flags & READABLE))
        return !__stream_fails(stream, EBADF);
    if (stream->flags & AT_END || __flush(stream))
        return 0;
    __choose_buffering(stream);
    /* A prompt must be seen before the answer is awaited. */
    if (stdout->flags & BY_LINES && stdout->waiting)
        __flush(stdout);
    long count = __kernel(SYS_read, stream->file, to, size);
    if (!count)
        stream->flags |= AT_END;
    return count < 0 ? !__stream_fails(stream, -count) : count;
}

static size_t read_ahead(FILE *stream) { return stream->flags & UNBUFFERED ? 1 : BUFFER_SIZE; }

static size_t available(FILE *stream)
{
    if (stream->next == stream->end) {
        size_t count = read_some(stream, stream->buffer, read_ahead(stream));
        stream->next = stream->buffer;
        stream->end = stream->buffer + count;
    }
    return stream->end - stream->next;
}

int fgetc(FILE *stream)
{
    return stream->next != stream->end || available(stream) ? *stream->next++ : EOF;
}

int getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }

int ungetc(int c, FILE *stream)
{
    if (c == EOF || (stream->waiting && __flush(stream)))
        return EOF;
    if (stream->next == stream->end)
        stream->next = stream->end = stream->buffer;
    if (stream->next == stream->buffer - PUSH_BACK)
        return EOF;
    stream->flags &= ~AT_END;
    return *--stream->next = c;
}

/* Takes what the buffer holds, up to `room` bytes and to the first `last`, which may be EOF. */
static size_t take(FILE *stream, void *to, size_t room, int last)
{
    size_t count = available(stream);
    if (count > room)
        count = room;
    unsigned char *found = last == EOF ? NULL : memchr(stream->next, last, count);
    if (found)
        count = found + 1 - stream->next;
    memcpy(to, stream->next, count);
    stream->next += count;
    return count;
}

size_t fread(void *data, size_t size, size_t count, FILE *stream)
{
    size_t total = size * count, done = 0;
    for (size_t got = 1; done < total && got; done += got) {
        unsigned char *to = (unsigned char *)data + done;
        if (stream->next == stream->end && total - done >= read_ahead(stream))
            got = read_some(stream, to, total - done);
        else
            got = take(stream, to, total - done, EOF);
    }
    return total ? done / size : 0;
}

char *fgets(char *line, int room, FILE *stream)
{
    int length = 0;
    while (length < room - 1 && (!length || line[length - 1] != '\n')) {
        size_t got = take(stream, line + length, room - 1 - length, '\n');
        if (!got && (!length || !(stream->flags & AT_END)))
            return NULL;
        if (!got)
            break;
        length += got;
    }
    if (room < 1)
        return NULL;
    line[length] = 0;
    return line;
}

static ssize_t read_until(char **line, size_t *room, unsigned char last, FILE *stream)
{
    size_t length = 0, got;
    if (!line || !room)
        return __fail(EINVAL);
    do {
        if (!*line || *room - length < 2) {
            char *grown = realloc(*line, 2 * length + 120);
            if (!grown)
                return __stream_fails(stream, ENOMEM);
            *line = grown;
            *room = 2 * length + 120;
        }
        length += got = take(stream, *line + length, *room - length - 1, last);
    } while (got && (unsigned char)(*line)[length - 1] != last);
    (*line)[length] = 0;
    return length ? (ssize_t)length : -1;
}

ssize_t getline(char **line, size_t *room, FILE *from)
{
    return read_until(line, room, '\n', from);
}

ssize_t getdelim(char **line, size_t *room, int last, FILE *stream)
{
    return read_until(line, room, last, stream);
}
