/* Finding libraries, and mapping them. */
#include "module.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#if defined __x86_64__
enum { MACHINE = 62 };
#elif defined __i386__
enum { MACHINE = 3 };
#else
enum { MACHINE = 243 };
#endif
enum { SHARED_OBJECT = 3, READ_WRITE = PROT_READ | PROT_WRITE };
enum { ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS };

/* The heap is not used, since the program may replace it. */
typedef struct {
    Module module;
    char path[PATH_MAX];
    union { FileHeader header; char start[PAGE]; };
} Library;

static Word page_of(Word address) { return address & -(Word)PAGE; }

static char *map(const char *path, Word address, size_t size, int flags, int file, off_t offset)
{
    char *area = __map((void *)address, size, READ_WRITE, flags, file, offset);
    if (area == MAP_FAILED)
        __load_fails("%s: cannot be mapped", path);
    return area;
}

static void map_segment(const Module *module, const Segment *segment, int file)
{
    Word start = module->base + segment->address, end = start + segment->file_size;
    if (!segment->file_size)
        return;
    map(module->path, page_of(start), end - page_of(start), MAP_PRIVATE | MAP_FIXED, file,
        page_of(segment->offset));
    if (segment->size > segment->file_size)
        memset((char *)end, 0, ROUND_UP(end, PAGE) - end);
}

static void map_segments(Module *module, int file)
{
    Word lowest = -1, highest = 0, alignment = PAGE, file_size = __seek(file, 0, SEEK_END);
    const Segment *first = module->segments, *end = first + module->segment_count;
    for (const Segment *each = first; each != end; each++) {
        if (each->type != PT_LOAD)
            continue;
        if (each->file_size && each->offset + each->file_size > file_size)
            __load_fails("%s: the file is cut short", module->path);
        lowest = each->address < lowest ? page_of(each->address) : lowest;
        highest = each->address + each->size > highest ? each->address + each->size : highest;
        alignment = each->alignment > alignment ? each->alignment : alignment;
    }
    char *area = map(module->path, 0, highest - lowest + alignment, ANONYMOUS, -1, 0);
    module->base = ROUND_UP((Word)area - lowest, alignment);
    for (const Segment *each = first; each != end; each++)
        if (each->type == PT_LOAD)
            map_segment(module, each, file);
}

void __protect(const Module *module, int is_being_relocated)
{
    for (size_t i = 0; i < module->segment_count; i++) {
        const Segment *each = &module->segments[i];
        Word start = page_of(module->base + each->address), flags = each->flags;
        Word end = module->base + each->address + each->size;
        if (each->type == PT_LOAD) {
            int writes = flags & 2 || (is_being_relocated && module->tags[DT_TEXTREL]);
            int mode = PROT_READ | (writes ? PROT_WRITE : 0) | (flags & 1 ? PROT_EXEC : 0);
            __kernel(SYS_mprotect, start, end - start, mode);
        } else if (each->type == PT_GNU_RELRO && !is_being_relocated) {
            __kernel(SYS_mprotect, start, page_of(end) - start, PROT_READ);
        }
    }
}

static int is_library(const FileHeader *header, long size)
{
    return size >= (long)sizeof *header && !memcmp(header->identity, "\177ELF", 4) &&
           header->identity[4] == sizeof(Word) / 4 && header->machine == MACHINE &&
           header->type == SHARED_OBJECT && header->segments_offset < PAGE &&
           header->segments_offset + header->segment_count * sizeof(Segment) <= (Word)size;
}

/* Null if there is no such file, or it is not a library for this machine. */
static Module *load(const char *path)
{
    Module *last = __modules;
    for (Module *each = last; each; last = each, each = each->next)
        if (!strcmp(each->path, path))
            return each;
    int file = __kernel(SYS_openat, HERE, path, O_RDONLY | O_CLOEXEC, 0);
    if (file < 0)
        return NULL;
    Library *library = (Library *)map(path, 0, sizeof *library, ANONYMOUS, -1, 0);
    Module *module = &library->module;
    const Segment *dynamic = NULL;
    if (is_library(&library->header, __kernel(SYS_read, file, library->start, (long)PAGE))) {
        module->segments = (const Segment *)(library->start + library->header.segments_offset);
        module->segment_count = library->header.segment_count;
        dynamic = __find_segment(module->segments, module->segment_count, PT_DYNAMIC);
    }
    if (dynamic) {
        module->path = strcpy(library->path, path);
        map_segments(module, file);
        module->dynamic = (Word *)(module->base + dynamic->address);
        __read_dynamic(module);
        module->previous = last;
        last->next = module;
    } else {
        __kernel(SYS_munmap, library, sizeof *library);
    }
    __kernel(SYS_close, file);
    return dynamic ? module : NULL;
}

static Module *search(const char *folders, const char *name, const Module *user)
{
    for (size_t length; folders && *folders; folders += length + (folders[length] != 0)) {
        char path[PATH_MAX];
        length = strcspn(folders, ":");
        int skipped = strncmp(folders, "$ORIGIN", 7) ? 9 * !strncmp(folders, "${ORIGIN}", 9) : 7;
        if (skipped && __auxiliary(AT_SECURE))
            continue;
        const char *slash = skipped ? strrchr(user->path, '/') : NULL;
        const char *start = slash ? user->path : skipped || !length ? "." : "";
        int size = snprintf(path, sizeof path, "%.*s%.*s/%s", slash ? (int)(slash - start) : 1,
                            start, (int)length - skipped, folders + skipped, name);
        Module *found = size < PATH_MAX ? load(path) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const char *string_of(const Module *module, int tag)
{
    return module->tags[tag] ? module->strings + module->tags[tag] : NULL;
}

Module *__need(const char *name, const Module *user)
{
    Module *found = NULL;
    for (Module *each = __modules->next; each; each = each->next) {
        const char *own = string_of(each, DT_SONAME), *slash = strrchr(each->path, '/');
        if (!strcmp(own ? own : slash ? slash + 1 : each->path, name))
            return each;
    }
    if (strchr(name, '/')) {
        found = strlen(name) < PATH_MAX ? load(name) : NULL;
    } else {
        if (!user->tags[DT_RUNPATH])
            found = search(string_of(user, DT_RPATH), name, user)
                        ?: search(string_of(__modules, DT_RPATH), name, __modules);
        if (!found && !__auxiliary(AT_SECURE))
            found = search(getenv("LD_LIBRARY_PATH"), name, __modules);
        found = found ?: search(string_of(user, DT_RUNPATH), name, user);
    }
    if (!found)
        __load_fails("%s: cannot open shared object file: no such library for this machine", name);
    return found;
}
