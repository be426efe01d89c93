"""Small ELF files with any value in any field, to hear what GNU calls it."""

from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf import schemas
from tests.builder import Packer


class Target(NamedTuple):
    machine: int
    bits: int
    big_endian: bool = False
    flags: int = 0


class Builder(Packer):
    """A section's address is its file offset, and one segment loads the whole file."""

    def __init__(self, target, kind=c.ET_REL):
        super().__init__(target.bits, target.big_endian)
        self.target, self.kind = target, kind
        self.body = bytearray(0x100)
        self.names = bytearray(1)
        self.sections = [self.pack(schemas.section_header)]
        self.segments = []

    def array(self, schema, values):
        return b"".join(self.pack(schema, value=value) for value in values)

    @property
    def here(self):
        """The offset and address of the next section."""
        return len(self.body)

    def section(self, name, kind, data=b"", **fields):
        """Returns its index."""
        header = {"sh_name": len(self.names), "sh_type": kind, "sh_offset": self.here}
        header |= {"sh_size": len(data), "sh_addr": 0 if self.kind == c.ET_REL else self.here}
        self.names += name.encode() + b"\0"
        self.body += data + bytes(-len(data) % 8)
        self.sections.append(self.pack(schemas.section_header, **header | fields))
        return len(self.sections) - 1

    def segment(self, kind, start=0, size=0):
        place = {"p_offset": start, "p_vaddr": start, "p_filesz": size, "p_memsz": size}
        self.segments.append(self.pack(schemas.program_header, p_type=kind, **place))

    def symbols(self, symbols, dynamic=False):
        """From (name, fields) pairs. Returns the table's index and its dynamic entries."""
        strings, table = bytearray(1), [self.pack(schemas.symbol)]
        for name, fields in symbols:
            table.append(self.pack(schemas.symbol, **{"st_name": len(strings)} | fields))
            strings += name.encode() + b"\0"
        entries = [(c.DT_STRTAB, self.here), (c.DT_STRSZ, len(strings))]
        link = self.section(".dynstr" if dynamic else ".strtab", c.SHT_STRTAB, strings)
        entries += [(c.DT_SYMTAB, self.here), (c.DT_SYMENT, len(table[0]))]
        name, kind = (".dynsym", c.SHT_DYNSYM) if dynamic else (".symtab", c.SHT_SYMTAB)
        fields = {"sh_link": link, "sh_info": 1, "sh_entsize": len(table[0])}
        return self.section(name, kind, b"".join(table), **fields), entries

    def relocations(self, rows, symbols, target, schema=schemas.rela):
        """From (offset, symbol index, type) rows, which may end with an addend."""
        data = b"".join(
            self.pack(schema, r_offset=at, r_info=self._info(symbol, kind), r_addend=sum(addend))
            for at, symbol, kind, *addend in rows
        )
        name, kind = (".rela.x", c.SHT_RELA) if schema is schemas.rela else (".rel.x", c.SHT_REL)
        size = self.layout.record(schema).size
        return self.section(name, kind, data, sh_link=symbols, sh_info=target, sh_entsize=size)

    def _info(self, symbol, kind):
        if self.target[:3] == (c.EM_MIPS, 64, False):
            return kind << 56 | symbol
        return symbol << (32 if self.target.bits == 64 else 8) | kind

    def dynamic(self, entries, strings):
        rows = [self.pack(schemas.dynamic_entry, d_tag=t, d_val=v) for t, v in [*entries, (0, 0)]]
        data = b"".join(rows)
        self.segment(c.PT_LOAD, 0, self.here + len(data))
        self.segment(c.PT_DYNAMIC, self.here, len(data))
        self.section(".dynamic", c.SHT_DYNAMIC, data, sh_link=strings, sh_entsize=len(rows[0]))

    def finish(self, **fields):
        names_index = self.section(".shstrtab", c.SHT_STRTAB, self.names + b".shstrtab\0")
        segments = b"".join(self.segments)
        header = {
            "e_type": self.kind,
            "e_machine": self.target.machine,
            "e_flags": self.target.flags,
            "e_phoff": self.here if segments else 0,
            "e_phnum": len(self.segments),
            "e_shoff": self.here + len(segments),
            "e_shnum": len(self.sections),
            "e_shstrndx": names_index,
        }
        start = self.file_header(**header | fields)
        return start + self.body[len(start) :] + segments + b"".join(self.sections)

    def write(self, path, **fields):
        path.write_bytes(self.finish(**fields))
        return path


TARGETS = {
    "i386": Target(c.EM_386, 32),
    "x86-64": Target(c.EM_X86_64, 64),
    "x32": Target(c.EM_X86_64, 32),
    "riscv32": Target(c.EM_RISCV, 32),
    "riscv64": Target(c.EM_RISCV, 64),
    "arm": Target(c.EM_ARM, 32),
    "aarch64": Target(c.EM_AARCH64, 64),
    "aarch64-ilp32": Target(c.EM_AARCH64, 32),
    "mips": Target(c.EM_MIPS, 32, True),
    "mips-n32": Target(c.EM_MIPS, 32, True, 0x20),
    "mips64el": Target(c.EM_MIPS, 64),
    "powerpc": Target(c.EM_PPC, 32, True),
    "powerpc64": Target(c.EM_PPC64, 64, True),
    "s390": Target(c.EM_S390, 32, True),
    "s390x": Target(c.EM_S390, 64, True),
}
# Only readelf's words are matched for these: the reference objdump does not know most of them.
OTHER_TARGETS = {
    "loongarch": Target(c.EM_LOONGARCH, 64),
    "sparc": Target(c.EM_SPARC, 32, True),
    "sparcv9": Target(c.EM_SPARCV9, 64, True),
    "m68k": Target(c.EM_68K, 32, True),
    "avr": Target(c.EM_AVR, 32),
    "xtensa": Target(c.EM_XTENSA, 32),
    "msp430": Target(c.EM_MSP430, 32),
    "bpf": Target(c.EM_BPF, 64),
}
ALL_TARGETS = TARGETS | OTHER_TARGETS


def uleb(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + uleb(value >> 7)


def attribute_data(target, vendors):
    """From {vendor: [(scope, content), ...]}."""

    def sized(head, content):
        size = len(head) + 4 + len(content)
        return head + size.to_bytes(4, "big" if target.big_endian else "little") + content

    return b"A" + b"".join(
        sized(b"", name + b"\0" + b"".join(sized(bytes([s]), content) for s, content in groups))
        for name, groups in vendors.items()
    )
