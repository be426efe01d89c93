/* From _start to main, and the program's constructors and destructors. */
#include "start.h"
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* start.S fills this in. */
typedef struct {
    int (*main)(int, char **, char **);
    struct { Constructor **start, **end; } first, constructors;
    struct { void (**start)(void), (**end)(void); } destructors;
    const FileHeader *header; /* Null if a script has left the headers out of memory. */
} Program;

char **environ;
Word *__auxiliary_vector;
const char *__program_name;
static const Program *program;

void __read_stack(Word *stack)
{
    if (__auxiliary_vector)
        return;
    char **entry = environ = (char **)stack + stack[0] + 2;
    while (*entry++) {}
    __auxiliary_vector = (Word *)entry;
    __program_name = stack[0] ? (char *)stack[1] : "";
}

Word __auxiliary(Word type)
{
    for (Word *pair = __auxiliary_vector; pair && *pair; pair += 2)
        if (*pair == type)
            return pair[1];
    return 0;
}

Word __getauxval(Word type) __attribute__((alias("__auxiliary")));

const Segment *__find_segment(const Segment *segments, size_t count, unsigned type)
{
    for (; segments && count--; segments++)
        if (segments->type == type)
            return segments;
    return NULL;
}

static void start_static_tls(void)
{
    const Segment *segments = program->header ? (const Segment *)__auxiliary(AT_PHDR) : NULL;
    const Segment *tls = __find_segment(segments, __auxiliary(AT_PHNUM), PT_TLS);
    if (tls) {
        long distance = __place_tls(tls);
        memcpy(__start_tls(0) + distance, (const char *)tls->address, tls->file_size);
    }
#ifndef __riscv
    /* The stack protector reads its guard through the thread pointer. */
    if (!tls)
        __start_tls(0);
#endif
}

static void end_program(void)
{
    for (void (**at)(void) = program->destructors.end; at != program->destructors.start;)
        (*--at)();
}

void __libc_start(Word *stack, void (*end_libraries)(void), const Program *described)
{
    int count = stack[0];
    char **arguments = (char **)stack + 1;
    __read_stack(stack);
    program = described;
    if (!__auxiliary(AT_BASE))
        start_static_tls();
    __exit_steps[END_PROGRAM] = end_program;
    __exit_steps[END_LIBRARIES] = end_libraries;
    for (Constructor **at = program->first.start; at != program->first.end; at++)
        (*at)(count, arguments, environ);
    for (Constructor **at = program->constructors.start; at != program->constructors.end; at++)
        (*at)(count, arguments, environ);
    exit(program->main(count, arguments, environ));
}
