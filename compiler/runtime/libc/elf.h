/* The parts of ELF that start-up and loading read, in the target's own class. */
#pragma once

typedef unsigned long Word;

typedef struct {
    unsigned char identity[16];
    unsigned short type, machine;
    unsigned version;
    Word entry, segments_offset, sections_offset;
    unsigned flags;
    unsigned short size, segment_size, segment_count;
} FileHeader;

#ifdef __x86_64__
typedef struct {
    unsigned type, flags;
    Word offset, address, physical_address, file_size, size, alignment;
} Segment;
typedef struct {
    unsigned name;
    unsigned char info, other;
    unsigned short section;
    Word value, size;
} Symbol;
#else
typedef struct {
    Word type, offset, address, physical_address, file_size, size, flags, alignment;
} Segment;
typedef struct {
    Word name, value, size;
    unsigned char info, other;
    unsigned short section;
} Symbol;
#endif

enum { PT_LOAD = 1, PT_DYNAMIC, PT_INTERP, PT_PHDR = 6, PT_TLS, PT_GNU_RELRO = 0x6474e552 };
