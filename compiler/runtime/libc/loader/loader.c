/* Starting a dynamic program, and dlopen. */
#include "module.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

enum { SPARE_TLS = 1 << 20, THREAD_LOCAL = 6 };

Module *__modules;
static Module program, self, *last_started;
static Word *first_stack;
static char *thread_pointer;
static size_t tls_room;
static unsigned visits;

static char message[PATH_MAX + 256];
static int has_message;
static struct __jump *recovery;

/* What a debugger finds through DT_DEBUG. It stops in the function to read the list again. */
static struct {
    int version;
    Module *modules;
    void (*changed)(void);
    int state;
    Word base;
} for_debuggers;

void _dl_debug_state(void) { __asm__ volatile(""); }

void __load_fails(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    vsnprintf(message, sizeof message, format, list);
    va_end(list);
    has_message = 1;
    if (recovery)
        longjmp(recovery, 1);
    __complain(__program_name, ": error while loading shared libraries: ", message, "\n", NULL);
    _Exit(127);
}

static const Segment *segment_of(const Module *module, unsigned type)
{
    return __find_segment(module->segments, module->segment_count, type);
}

/* Breadth first: the list grows as it is walked. */
static void load_dependencies(Module *first)
{
    for (Module *module = first; module; module = module->next) {
        int count = 0;
        for (Word *entry = module->dynamic; *entry; entry += 2) {
            if (*entry == DT_NEEDED && count == MOST_NEEDED)
                __load_fails("%s: needs more than %d libraries", module->path, MOST_NEEDED);
            if (*entry == DT_NEEDED)
                module->needed[count++] = __need(module->strings + entry[1], module);
        }
        const Segment *tls = segment_of(module, PT_TLS);
        if (tls)
            module->tls_distance = __place_tls(tls);
        if (thread_pointer && __tls_used > tls_room)
            __load_fails("%s: there is no room for its thread-local variables", module->path);
    }
}

/* Marks a module and all that it needs with the present visit. */
static void visit(Module *module, int makes_global)
{
    module->visit = visits;
    module->is_global |= makes_global;
    for (Module **each = module->needed; *each; each++)
        if ((*each)->visit != visits)
            visit(*each, makes_global);
}

/* The last first, so that what the program copies from its libraries is complete. */
static void prepare(Module *module)
{
    if (module->next)
        prepare(module->next);
    if (module == &self)
        return;
    __protect(module, 1);
    __relocate(module, ONLY_PASS);
    __protect(module, 0);
    const Segment *tls = segment_of(module, PT_TLS);
    if (tls)
        memcpy(thread_pointer + module->tls_distance, (char *)module->base + tls->address,
               tls->file_size);
}

static void construct(Module *module)
{
    if (module->is_started++)
        return;
    for (Module **each = module->needed; *each; each++)
        construct(*each);
    if (module == &program)
        return;
    module->started_before = last_started;
    last_started = module;
    char **arguments = (char **)first_stack + 1;
    if (module->tags[DT_INIT])
        ((Constructor *)(module->base + module->tags[DT_INIT]))(*first_stack, arguments, environ);
    Constructor **functions = (Constructor **)(module->base + module->tags[DT_INIT_ARRAY]);
    for (size_t i = 0; i < module->tags[DT_INIT_ARRAYSZ] / sizeof(Word); i++)
        functions[i](*first_stack, arguments, environ);
}

INTERNAL void __end_libraries(void)
{
    for (Module *module; (module = last_started);) {
        last_started = module->started_before;
        void (**functions)(void) = (void (**)(void))(module->base + module->tags[DT_FINI_ARRAY]);
        for (size_t i = module->tags[DT_FINI_ARRAYSZ] / sizeof(Word); i--;)
            functions[i]();
        if (module->tags[DT_FINI])
            ((void (*)(void))(module->base + module->tags[DT_FINI]))();
    }
}

static void describe_program(void)
{
    static char path[PATH_MAX];
    program.segments = (const Segment *)__auxiliary(AT_PHDR);
    program.segment_count = __auxiliary(AT_PHNUM);
    program.path = __kernel(SYS_readlinkat, HERE, "/proc/self/exe", path, PATH_MAX - 1) > 0
                       ? path : __program_name;
    const Segment *headers = segment_of(&program, PT_PHDR);
    program.base = headers ? (Word)program.segments - headers->address : 0;
    program.dynamic = (Word *)(program.base + segment_of(&program, PT_DYNAMIC)->address);
    __read_dynamic(&program);
    self.path = (const char *)program.base + segment_of(&program, PT_INTERP)->address;
    self.is_global = 1;
    self.previous = __modules = &program;
    program.next = &self;
}

/* The C library was loaded first, but the program's own libraries may override it. */
static void move_self_last(void)
{
    Module *last = self.next;
    if (!last)
        return;
    program.next = last;
    last->previous = &program;
    while (last->next)
        last = last->next;
    last->next = &self;
    self.previous = last;
    self.next = NULL;
}

static void tell_debuggers(void)
{
    for_debuggers.version = 1;
    for_debuggers.modules = __modules;
    for_debuggers.changed = _dl_debug_state;
    for_debuggers.base = self.base;
    for (Word *entry = program.dynamic; *entry; entry += 2)
        if (*entry == DT_DEBUG)
            entry[1] = (Word)&for_debuggers;
}

/* Under another loader, this lets the constructors of other libraries use getenv. */
__attribute__((constructor)) static void find_environment(int count, char **arguments)
{
    __read_stack((Word *)arguments - 1);
}

static Word start(Word *stack)
{
    __read_stack(first_stack = stack);
    describe_program();
    load_dependencies(&program);
    move_self_last();
    visits++;
    visit(&program, 1);
    tls_room = __tls_used + SPARE_TLS;
    thread_pointer = __start_tls(SPARE_TLS);
    tell_debuggers();
#ifdef __riscv
    /* A library's constructor may call the program before _start has set gp. */
    const Symbol *global_pointer = __find_in(&program, "__global_pointer$", 0);
    if (global_pointer)
        __asm__ volatile("mv gp, %0" : : "r"(program.base + global_pointer->value));
#endif
    prepare(&program);
    __relocate(&self, OWN_SECOND_PASS);
    _dl_debug_state();
    construct(&program);
    return __auxiliary(AT_ENTRY);
}

/* Until the first pass is done, nothing here may use the GOT. */
INTERNAL Word __load_program(Word *stack, Word *dynamic)
{
    Word *pair = stack + stack[0] + 2;
    while (*pair++) {}
    for (; *pair; pair += 2)
        if (*pair == AT_BASE)
            self.base = pair[1];
    if (!self.base) {
        static const char refusal[] = "this is pycc's C library, not a program\n";
        __kernel(SYS_write, 2, refusal, sizeof refusal - 1);
        __kernel(SYS_exit_group, 127);
    }
    self.dynamic = dynamic;
    __read_dynamic(&self);
    __relocate(&self, OWN_FIRST_PASS);
    return start(stack);
}

static void *refuse(const char *cause, const char *name)
{
    snprintf(message, sizeof message, "%s%s", cause, name);
    has_message = 1;
    return NULL;
}

void *dlopen(const char *name, int mode)
{
    if (!__modules)
        return refuse("dlopen works only where the C library has loaded the program", "");
    if (!name)
        return &program;
    Module *last = __modules;
    while (last->next)
        last = last->next;
    jmp_buf failure;
    if (setjmp(failure)) {
        recovery = NULL;
        return last->next = NULL;
    }
    recovery = failure;
    Module *module = __need(name, &program);
    load_dependencies(last->next);
    visits++;
    visit(module, mode & RTLD_GLOBAL);
    if (last->next)
        prepare(last->next);
    recovery = NULL;
    _dl_debug_state();
    construct(module);
    return module;
}

static void *address_in(const Module *module, const char *name)
{
    const Symbol *symbol = __find_in(module, name, 1);
    if (symbol && (symbol->info & 15) == THREAD_LOCAL)
        return thread_pointer + module->tls_distance + symbol->value;
    return symbol ? (char *)module->base + symbol->value : NULL;
}

void *dlsym(void *handle, const char *name)
{
    Module *library = handle == &program ? NULL : handle;
    void *address = library ? address_in(library, name) : NULL;
    visits++;
    if (library)
        visit(library, 0);
    for (Module *each = __modules; each && !address; each = each->next)
        if (library ? each->visit == visits : each->is_global)
            address = address_in(each, name);
    return address ? address : refuse("undefined symbol: ", name);
}

/* POSIX lets a closed library stay. Its destructors run at exit. */
int dlclose(void *handle)
{
    for (Module *each = __modules; each; each = each->next)
        if (each == handle)
            return 0;
    return !refuse("not a handle from dlopen", "");
}

char *dlerror(void)
{
    char *pending = has_message ? message : NULL;
    has_message = 0;
    return pending;
}
