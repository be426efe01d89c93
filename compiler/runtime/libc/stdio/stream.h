/* A stream's buffer holds either what was read ahead or what waits to be written, never both. */
#pragma once
#include "../internal.h"
#include <stdio.h>

enum {
    READABLE = 1, WRITABLE = 2, APPENDS = 4, AT_END = 8, FAILED = 16,
    BY_LINES = 32, UNBUFFERED = 64,
    UNDECIDED = 128, /* It is to go by lines if it proves to be a terminal. */
    ALLOCATED = 256,
};
enum { PUSH_BACK = 8, BUFFER_SIZE = 4096 };

struct __stream {
    unsigned char *next, *end; /* What is still to be read. */
    size_t waiting;            /* The bytes at `buffer` that are to be written. */
    unsigned char *buffer;     /* Before it is room for ungetc. */
    int file, flags;
    FILE *later;
    pid_t command;             /* From popen. */
};

INTERNAL extern FILE *__streams;

/* Writes what waits, and gives back to the file what was read ahead. */
INTERNAL int __flush(FILE *stream);
INTERNAL size_t __put_bytes(FILE *stream, const void *data, size_t size);
INTERNAL void __choose_buffering(FILE *stream);
/* Sets the stream's error and errno, and gives EOF. */
INTERNAL int __stream_fails(FILE *stream, int error);
