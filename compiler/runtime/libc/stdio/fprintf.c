/* Formatting to streams. Text is gathered first, so a message to stderr is one write. */
#include "format.h"
#include "stream.h"
#include "variadic.h"

typedef struct {
    Sink sink;
    FILE *stream;
    int has_failed;
    char text[1024];
} StreamSink;

static void drain(Sink *sink)
{
    StreamSink *to = (StreamSink *)sink;
    size_t size = sink->next - to->text;
    to->has_failed |= __put_bytes(to->stream, to->text, size) != size;
    sink->next = to->text;
    sink->room = sizeof to->text;
}

int vfprintf(FILE *stream, const char *format, va_list list)
{
    StreamSink to;
    to.sink = (Sink){to.text, sizeof to.text, 0, drain};
    to.stream = stream;
    to.has_failed = 0;
    int result = __format(&to.sink, format, list);
    drain(&to.sink);
    return to.has_failed ? -1 : result;
}

int vdprintf(int file, const char *format, va_list list)
{
    return vfprintf(&(FILE){.file = file, WRITABLE | UNBUFFERED}, format, list);
}

int vprintf(const char *format, va_list list) { return vfprintf(stdout, format, list); }
int fprintf(FILE *stream, const char *format, ...) FORWARD(format, vfprintf(stream, format, list))
int dprintf(int file, const char *format, ...) FORWARD(format, vdprintf(file, format, list))
