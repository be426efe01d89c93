/* A loaded program or library. runtime/loading.py states what a loader must do. */
#pragma once
#include "../process/start.h"
#include <setjmp.h>

enum {
    DT_NEEDED = 1, DT_PLTRELSZ, DT_HASH = 4, DT_STRTAB, DT_SYMTAB, DT_RELA, DT_RELASZ,
    DT_INIT = 12, DT_FINI, DT_SONAME, DT_RPATH, DT_SYMBOLIC, DT_REL, DT_RELSZ,
    DT_DEBUG = 21, DT_TEXTREL, DT_JMPREL, DT_INIT_ARRAY = 25, DT_FINI_ARRAY, DT_INIT_ARRAYSZ,
    DT_FINI_ARRAYSZ, DT_RUNPATH, DT_RELR = 36, TAGS,
    DT_GNU_HASH = 0x6ffffef5,
};
enum { MOST_NEEDED = 256 };

typedef struct Module {
    /* A debugger reads these five. */
    Word base;
    const char *path;
    Word *dynamic;
    struct Module *next, *previous;

    Word tags[TAGS]; /* The value of each, or 0. */
    const unsigned *gnu_hash;
    const Symbol *symbols;
    const char *strings;
    const Segment *segments;
    size_t segment_count;
    long tls_distance;
    int is_global, is_started;
    unsigned visit;
    struct Module *needed[MOST_NEEDED + 1], *started_before;
} Module;

INTERNAL extern Module *__modules; /* The program is the first. */

/* These two work before the library itself is relocated. */
INTERNAL void __read_dynamic(Module *module);
INTERNAL void __relocate(Module *module, int pass);
enum { ONLY_PASS, OWN_FIRST_PASS, OWN_SECOND_PASS };

/* A symbol that a module defines, or null. `takes_stubs`: a program's PLT entry will do. */
INTERNAL const Symbol *__find_in(const Module *module, const char *name, int takes_stubs);
INTERNAL void __protect(const Module *module, int is_being_relocated);
/* Finds and maps a library that `user` names, unless it is there already. */
INTERNAL Module *__need(const char *name, const Module *user);

/* Ends the process with a message, or within dlopen jumps back there. */
INTERNAL __NORETURN void __load_fails(const char *format, ...) __PRINTF(1, 2);
