/* Finding symbols and applying relocations. */
#include "module.h"
#include <string.h>

#if defined __x86_64__
enum { ABSOLUTE = 1, COPY = 5, DATA_SLOT, CALL_SLOT, RELATIVE, MODULE = 16, IN_BLOCK, FROM_THREAD };
enum { TYPE_BITS = 32, HAS_ADDENDS = 1, BLOCK_BIAS = 0, DISTANCE = -1, TO_THREAD = -2 };
#elif defined __i386__
enum { ABSOLUTE = 1, DISTANCE, COPY = 5, DATA_SLOT, CALL_SLOT, RELATIVE, FROM_THREAD = 14 };
enum { MODULE = 35, IN_BLOCK, TO_THREAD, TYPE_BITS = 8, HAS_ADDENDS = 0, BLOCK_BIAS = 0 };
#else
enum { ABSOLUTE = 1, RELATIVE = 3, COPY, CALL_SLOT, MODULE, IN_BLOCK = 8, FROM_THREAD = 10 };
enum { TYPE_BITS = 8, HAS_ADDENDS = 1, BLOCK_BIAS = 0x800 };
enum { DATA_SLOT = -1, DISTANCE = -2, TO_THREAD = -3 };
#endif
enum { LOCAL = 0, WEAK = 2, INDIRECT_FUNCTION = 10, NO_SECTION = 0xfff1 };

void __read_dynamic(Module *module)
{
    for (Word *entry = module->dynamic; *entry; entry += 2) {
        if (*entry < TAGS)
            module->tags[*entry] = entry[1] + (*entry == DT_TEXTREL || *entry == DT_SYMBOLIC);
        if (*entry == DT_GNU_HASH)
            module->gnu_hash = (const unsigned *)(module->base + entry[1]);
    }
    module->symbols = (const Symbol *)(module->base + module->tags[DT_SYMTAB]);
    module->strings = (const char *)(module->base + module->tags[DT_STRTAB]);
}

/* A program may have its own strcmp, which cannot run until it is relocated. */
static int defines(const Module *module, unsigned index, const char *name, int takes_stubs)
{
    const Symbol *symbol = &module->symbols[index];
    const char *own = module->strings + symbol->name;
    for (; *own && *own == *name; own++)
        name++;
    return *own == *name && symbol->info >> 4 != LOCAL &&
           (symbol->section || (takes_stubs && symbol->value));
}

static unsigned find_by_gnu_hash(const Module *module, const char *name, int takes_stubs)
{
    const unsigned *table = module->gnu_hash, *buckets = table + 4 + table[2] * (sizeof(Word) / 4);
    const unsigned *chain = buckets + table[0] - table[1];
    unsigned hash = 5381;
    for (const char *at = name; *at; at++)
        hash += (hash << 5) + (unsigned char)*at;
    for (unsigned i = buckets[hash % table[0]]; i; i = chain[i] & 1 ? 0 : i + 1)
        if ((chain[i] ^ hash) <= 1 && defines(module, i, name, takes_stubs))
            return i;
    return 0;
}

static unsigned find_by_hash(const Module *module, const char *name, int takes_stubs)
{
    const unsigned *table = (const unsigned *)(module->base + module->tags[DT_HASH]);
    unsigned hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash << 4) + (unsigned char)*at;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    unsigned i = table[2 + hash % table[0]];
    while (i && !defines(module, i, name, takes_stubs))
        i = table[2 + table[0] + i];
    return i;
}

const Symbol *__find_in(const Module *module, const char *name, int takes_stubs)
{
    unsigned index = module->gnu_hash       ? find_by_gnu_hash(module, name, takes_stubs)
                     : module->tags[DT_HASH] ? find_by_hash(module, name, takes_stubs) : 0;
    return index ? &module->symbols[index] : NULL;
}

/* Replaces the symbol by its definition, and gives the module of that; null for a weak one that
   has none. Libraries that dlopen keeps local come last. */
static const Module *bind(const Module *user, const Symbol **symbol, int type)
{
    const Symbol *wanted = *symbol;
    const char *name = user->strings + wanted->name;
    int prefers_own = wanted->other & 3 || user->tags[DT_SYMBOLIC];
    if (wanted->info >> 4 == LOCAL || (wanted->section && prefers_own))
        return user;
    for (int is_global = 1; is_global >= 0; is_global--) {
        for (const Module *each = __modules; each; each = each->next) {
            int is_in_scope = is_global ? each->is_global : each->visit == user->visit;
            if (!is_in_scope || (type == COPY && each == user))
                continue;
            if ((*symbol = __find_in(each, name, type != CALL_SLOT)))
                return each;
        }
    }
    if (wanted->info >> 4 != WEAK)
        __load_fails("%s: undefined symbol: %s", user->path, name);
    *symbol = wanted;
    return NULL;
}

static void apply(const Module *module, const Word *entry, int pass)
{
    Word *place = (Word *)(module->base + entry[0]);
    int type = entry[1] & ((1ul << TYPE_BITS) - 1);
    if (!type || (type == RELATIVE && pass == OWN_SECOND_PASS))
        return;
    const Symbol *symbol = &module->symbols[entry[1] >> TYPE_BITS];
    int is_replaced = type == CALL_SLOT || type == DATA_SLOT || type == COPY;
    Word addend = HAS_ADDENDS ? entry[2] : is_replaced ? 0 : *place;
    if (!HAS_ADDENDS && type == ABSOLUTE && pass == OWN_SECOND_PASS)
        addend -= module->base + symbol->value;
    const Module *home = pass == OWN_FIRST_PASS ? module : bind(module, &symbol, type);
    Word address = home ? symbol->value + (symbol->section == NO_SECTION ? 0 : home->base) : 0;
    Word distance = home ? home->tls_distance : 0;
    if ((symbol->info & 15) == INDIRECT_FUNCTION)
        __load_fails("%s: indirect functions are not supported", module->path);
    if (type == RELATIVE)
        *place = module->base + addend;
    else if (type == ABSOLUTE || type == CALL_SLOT || type == DATA_SLOT)
        *place = address + addend;
    else if (type == DISTANCE)
        *place = address + addend - (Word)place;
    else if (type == MODULE)
        *place = distance;
    else if (type == IN_BLOCK)
        *place = symbol->value + addend - BLOCK_BIAS;
    else if (type == FROM_THREAD)
        *place = distance + symbol->value + addend;
    else if (type == TO_THREAD)
        *place = addend - distance - symbol->value;
    else if (type != COPY)
        __load_fails("%s: relocation type %d is not supported", module->path, type);
    else if (home)
        memcpy(place, (const void *)address, module->symbols[entry[1] >> TYPE_BITS].size);
}

static void apply_table(const Module *module, int address_tag, int size_tag, int pass)
{
    const Word *entry = (const Word *)(module->base + module->tags[address_tag]);
    const Word *end = entry + module->tags[size_tag] / sizeof(Word);
    for (; entry < end; entry += 2 + HAS_ADDENDS)
        apply(module, entry, pass);
}

void __relocate(Module *module, int pass)
{
    if (module->tags[DT_RELR])
        __load_fails("%s: packed relocations are not supported", module->path);
    apply_table(module, HAS_ADDENDS ? DT_RELA : DT_REL, HAS_ADDENDS ? DT_RELASZ : DT_RELSZ, pass);
    apply_table(module, DT_JMPREL, DT_PLTRELSZ, pass);
}
