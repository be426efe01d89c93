"""Made-up files that between them reach every name and every odd corner of the views."""

import random

from binutils.elf import constants as c
from binutils.elf import schemas
from tests.builder import Builder, archive

SHAPES = [(32, False, c.EM_386), (64, False, c.EM_X86_64), (32, True, 0), (64, True, c.EM_S390)]
OS_ABIS = (0, 3, 6, 9)


def around(*centres, reach=48):
    return [n for at in centres for n in range(at - reach, at + reach) if 0 <= n < 1 << 32]


def headers():
    fields = [{"e_machine": n} for n in [*range(260), 0x9026, 0xA390, 0xBEEF, 0x4157, 0x1234]]
    fields += [{"ei_osabi": n} for n in range(20)] + [{"ei_version": n} for n in range(3)]
    fields += [{"e_type": n} for n in (0, 2, 3, 4, 5, 0xFE00, 0xFEFF, 0xFF00)]
    return archive(("member", Builder(**given).build()) for given in fields)


def sections(builder):
    for kind in around(0x60000000, 0x6FFF4700, 0x6FFFFFC8, 0x7FFFFFFF, reach=40):
        builder.section(".odd", kind)
    for kind in 0, 10, 12, 14, 15, 16, 20, 0x6FFFFFF5, 0x6FFFFFFB, 0xFFFFFFFF:
        builder.section(".a_name_of_17_char", kind)
    for flags in [1 << bit for bit in range(builder.layout.bits) if bit != 11] + [0x0F6003F7]:
        builder.section(".a_name_of_18_chars", flags=flags, addr=flags, addralign=flags)
    for kind in 1, 2, 9:
        header = builder.pack(schemas.compression_header, ch_type=kind, ch_size=9, ch_addralign=8)
        builder.section("é\x01", data=header + b"..", flags=c.SHF_COMPRESSED)


def segments(builder):
    for kind in around(0x60000000, 0x6464E550, 0x6474E550, 0x6474F555, 0x65A3DBE6, reach=6):
        builder.segment(kind, flags=kind & 7, align=kind & 8)
    for kind in [0, 1, 5, 6, 7, 8, *around(0x6FFFFFFF, 0x7FFFFFFF, reach=9)]:
        builder.segment(kind, vaddr=(1 << builder.layout.bits) - 1)


def overlapping_segments(builder):
    rng = random.Random(1)
    for number in range(300):
        kind = rng.choice([c.SHT_PROGBITS, c.SHT_NOBITS])
        flags = rng.choice([0, c.SHF_ALLOC, c.SHF_ALLOC, c.SHF_TLS, c.SHF_ALLOC | c.SHF_TLS])
        place = {key: rng.randrange(6) for key in ("addr", "offset")}
        builder.section(f"s{number}", kind, flags=flags, size=rng.randrange(3), **place)
    for kind in [0, 1, 4, 6, 7, *range(0x6474E550, 0x6474E556)] * 12:
        place = {key: rng.randrange(4) for key in ("vaddr", "offset", "filesz", "memsz")}
        builder.segment(kind, **place)


def dynamic(builder):
    # The tags that locate tables are left out, since there are none to point at.
    tags = [1, 3, 9, *range(12, 17), 19, 21, 22, *range(24, 35), 37, 38, 0x6FFFFFF9, 0x6FFFFFFD]
    tags += [*range(0x6FFFFDF0, 0x6FFFFDFE), *range(0x6FFFFEF6, 0x6FFFFEFF)]
    tags += around(0x60000018, reach=24) + around(0x6FFFF000, 0x70000008, 0x7FFFFFFF, reach=2)
    entries = [(tag, value) for tag in tags for value in (0, 1)]
    entries += [(tag, 0xFFFFFFFF) for tag in (30, 0x6FFFFFFB, 0x6FFFFDF4, 0x6FFFFDFC, 0x6FFFFDFD)]
    builder.dynamic([*entries, (c.DT_PLTREL, c.DT_REL)])
    builder.segment(c.PT_INTERP, builder.section(".interp", data=b"name\0"))


def symbols_and_relocations(builder):
    text = builder.section(".text.with_a_name_that_is_long", data=bytes(8))
    places = [0, text, 0xFF00, 0xFF02, 0xFF20, 0xFF40, c.SHN_ABS, c.SHN_COMMON]
    names = [b"", b"a\x01b", "é_and_a_long_name_ünï".encode(), b"_Z1fiiiiiiii", b"_ZN1a1bC2Ev"]
    names += [b"_ZN21a_long_name_of_a_class1fEv", *(b"x" * n for n in (8, 9, 14, 15, 21, 22, 23))]
    entries = [
        (name, {"info": info, "shndx": place, "size": 10 ** (info % 8), "value": info})
        for name in names
        for info, place in zip([3, 0x1A, *range(0x11, 0x100, 17)], places * 2, strict=False)
    ]
    entries += [(b"", {"info": c.STT_SECTION, "shndx": place}) for place in places]
    top = (1 << builder.layout.bits) - 1
    entries += [(b"top", {"value": top, "size": top, "other": n}) for n in (1, 2, 3, 4, 5, 6)]
    table = builder.symbols(entries)
    shift, word = (32, 8) if builder.layout.bits == 64 else (8, 4)
    addends = [0, 5, top, top // 2, top // 2 + 1]
    rows = [(top - n, n << shift | (1, 7, 199)[n % 3], addends[n % 5]) for n in range(len(entries))]
    rows += [(0, 1, addend) for addend in addends]
    for name, kind, width in (".rela", c.SHT_RELA, 3), (".rel", c.SHT_REL, 2):
        data = b"".join(builder.wides(*row[:width]) for row in rows)
        builder.section(name, kind, data, link=table, info=text, entsize=width * word)
    builder.section(".relr", c.SHT_RELR, builder.wides(0x1000, 0b1011, top), entsize=word)
    builder.section(".relr1", c.SHT_RELR, builder.wides(8), entsize=word)


def groups(builder):
    entries = [(b"_Z4signv", {"info": 0x10}), (b"", {"info": c.STT_SECTION, "shndx": 3})]
    table = builder.symbols(entries)
    for number, flags in enumerate([0, 1, 2, 3, 0x100000, 0x10000001, 0xFFFFFFFF]):
        member = builder.section(f".text.é{number}", flags=c.SHF_GROUP)
        data = builder.words(flags, member)
        builder.section(".group", c.SHT_GROUP, data, link=table, info=1 + number % 2, entsize=4)


def libraries(builder):
    strings = builder.section(".gnu.libstr", c.SHT_STRTAB, b"\0libc.so.6\0" + b"x" * 30 + b"\0")
    data = builder.words(1, 10**9, 0xABCDEF, 0, 0, 11, 0, 0, 2, 3)
    builder.section(".gnu.liblist", c.SHT_GNU_LIBLIST, data, link=strings, entsize=20)


def contents(builder):
    rng = random.Random(2)
    alphabet = b"\0\0\n\n\x01\t ab\xc3\xa9\xff"
    for size in [0, 1, 2, 15, 16, 17, *range(30, 50), 3000]:
        data = bytes(rng.choices(alphabet, k=size))
        builder.section(".data", data=data, addr=0xFFFFFFF8 if size % 2 else 0)
    builder.section(".data", c.SHT_NOBITS, size=8)
    word = builder.layout.bits // 8
    builder.section(".rel", c.SHT_REL, builder.wides(0, 0), info=5, entsize=2 * word)


def _add_notes(builder, notes, alignment=4):
    data = b"".join(builder.note(*note, alignment=alignment) for note in notes)
    builder.segment(
        c.PT_NOTE, builder.section(".note", 7, data, addralign=alignment), align=alignment
    )


def note_types(builder):
    owners = (
        b"X",
        b"",
        b"LINUX",
        b"FreeBSD",
        b"OpenBSD",
        b"NetBSD-CORE@1",
        b"Go",
        b"SPU/a",
        b"AMDGPU",
    )
    kinds = [*range(40), *range(0x102, 0x110), *range(0x200, 0x204), *range(0x300, 0x310)]
    kinds += [*range(0x400, 0x40B), 0x600, 0x900, 0x46E62B7F, 0x53494749]
    _add_notes(builder, [(owner, kind, b"ab" * (kind % 2)) for owner in owners for kind in kinds])


def notes(builder):
    words, wides = builder.words, builder.wides
    found = [(b"GNU", 1, words(system, 1, 2, 3)) for system in range(8)]
    found += [(b"GNU", 2, words(2, 26)), (b"GNU", 3, b"\1\2\3"), (b"GNU", 4, b"gold 1.16\0")]
    found += [(b"GNU", 9, b"abc"), (b"GNU", 0x100, b""), (b"An_owner_with_a_long_name", 9, b"")]
    found += [(b"FDO", 0xCAFE1A7E, b'{"type":"deb"}\0'), (b"CORE", 1, b"abcd")]
    found += [(b"stapsdt", 3, wides(1, 2, 3) + b"libc\0setjmp\08@%rdi -4@%esi\0")]
    found += [(b"CORE", 0x46494C45, wides(2, 4096, 1, 2, 3, 4, 5, 6) + b"/a\0/b\0")]
    versions = 999010000, 902000300, 902270300, 199905, 1000000000, 902260000, 902520000, 902990100
    found += [(b"NetBSD", 1, words(version)) for version in versions]
    found += [(b"NetBSD", 5, b"earm\0"), (b"PaX", 3, words(0x7F)), (b"PaX", 3, words(0))]
    found += [(b"Android", 1, words(21) + b"r25".ljust(64, b"\0") + b"9".ljust(64, b"\0"))]
    _add_notes(builder, found)


def properties(builder):
    step = builder.layout.bits // 8
    found = [(1, builder.wides(4096)), (2, b""), (9, b"ab"), (0xE0000001, b"")]
    kinds = [base + n for base in (0xB0000000, 0xB0008000, 0xC0000000) for n in range(4)]
    kinds += [base + n for base in (0xC0008000, 0xC0010000) for n in range(4)]
    found += [(kind, builder.words(value)) for kind in kinds for value in (0, 3, 0xFFFFFFFB)]
    data = b"".join(builder.words(k, len(v)) + v + bytes(-len(v) % step) for k, v in found)
    _add_notes(builder, [(b"GNU", 5, data)], step)


def build_attributes(builder):
    text = builder.section(".text", data=bytes(8))
    labels = [(b"start", 0, 0x20, 0), (b"object", 0x11, 0x20, 8), (b"f", 0x12, 0x40, 4)]
    labels += [(b"$x", 0, 0x60, 0), (b"a", 0, 0x60, 0), (b"b", 0, 0x60, 0), (b"g", 0x12, 0x80, 0)]
    labels += [(b"c", 0x10, 0x80, 0), (b"d", 0, 0xA0, 0), (b"e", 0x10, 0xA0, 0)]
    builder.symbols(
        [(n, {"info": i, "value": v, "size": s, "shndx": text}) for n, i, v, s in labels]
    )
    names = [b"GA$\x013p1", b"GA+\x03", b"GA*\x04\x00\x10", b"GA$\x05gcc 12.2.0 with a long name"]
    names += [b"GA*" + bytes([kind, value]) for kind in (2, 7) for value in range(6)]
    names += [
        b"GA*\x06" + b"\xff" * 8,
        b"GA!\x08",
        b"GA*FORTIFY\0\x02",
        b"GA$key\0value",
        b"$\x011",
    ]
    for size in range(12, 28):
        names += [b"GA+" + b"n" * size, b"GA*" + b"n" * size + b"\0\x07"]
    ranges = [builder.wides(start, start + 0x10) for start in range(0, 0xC1, 0x20)]
    ranges += [b"", builder.wides(0x20, 0x20), b"", builder.words(0x40), b"", b""]
    pairs = [(name, 0x100 + n % 2, ranges[n % len(ranges)]) for n, name in enumerate(names)]
    _add_notes(builder, pairs)


def relocated_notes(builder):
    word = builder.layout.bits // 8
    table = builder.symbols([(b"probe", {"info": 0x10, "value": 0x100, "shndx": c.SHN_ABS})])
    _add_notes(builder, [(b"stapsdt", 3, builder.wides(1, 2, 3) + b"a\0b\0\0")])
    kind = {c.EM_386: 1, c.EM_X86_64: 1, c.EM_S390: 22}.get(builder.header["e_machine"])
    if kind and word == 4:
        builder.section(".rel", 9, builder.wides(20, 1 << 8 | kind), link=table, info=3, entsize=8)
    elif kind:
        data = builder.wides(28, 1 << 32 | kind, 5)
        builder.section(".rela", 4, data, link=table, info=3, entsize=24)


def empty_notes(builder):
    builder.section(".note.GNU-stack", c.SHT_NOTE)
    _add_notes(builder, [(b"NetBSD", 9, b"ab"), (b"GNU", 3, b"id")])


def many_sections(builder, count=66000):
    """Enough for extended numbering, each in a group of its own."""
    indexes = [builder.section(f".t{n}", flags=c.SHF_GROUP) for n in range(count)]
    chosen = indexes[::1000] + indexes[0xFEF0:0x10010:5]
    table = builder.symbols([(b"", {"info": 3, "shndx": c.SHN_XINDEX}) for _ in chosen])
    builder.section(".symtab_shndx", 18, builder.words(0, *chosen), link=table, entsize=4)
    for number, index in enumerate(chosen, 1):
        builder.section(".group", 17, builder.words(1, index), link=table, info=number, entsize=4)


# What fills a file, its type, and the options that show it.
CASES = [
    (sections, c.ET_REL, ["-S", "-SW", "-ST", "-t", "-tW"]),
    (segments, c.ET_EXEC, ["-l", "-lW", "-hl"]),
    (overlapping_segments, c.ET_EXEC, ["-l"]),
    (dynamic, c.ET_DYN, ["-d", "-hdl"]),
    (symbols_and_relocations, c.ET_REL, ["-rs", "-rsW", "-rsT", "-rsC", "-rsCW", "-rsCT"]),
    (symbols_and_relocations, c.ET_REL, [f"-s --sym-base={base}" for base in (8, 10, 16)]),
    (groups, c.ET_REL, ["-g", "-gC"]),
    (libraries, c.ET_DYN, ["-A", "-AW"]),
    (contents, c.ET_REL, ["-x .data -p .data -x0 -p 0x2"]),
    (note_types, c.ET_REL, ["-n"]),
    (note_types, c.ET_CORE, ["-n", "-nW"]),
    (notes, c.ET_EXEC, ["-n", "-nW"]),
    (notes, c.ET_CORE, ["-n", "-nT"]),
    (relocated_notes, c.ET_REL, ["-n"]),
    (empty_notes, c.ET_REL, ["-n"]),
    (properties, c.ET_DYN, ["-n", "-nW"]),
    (build_attributes, c.ET_EXEC, ["-n", "-nW"]),
]


def sample(fill, kind, bits=64, big_endian=False, machine=c.EM_X86_64, os_abi=0):
    builder = Builder(bits, big_endian, machine, kind, ei_osabi=os_abi)
    fill(builder)
    return builder.build()
