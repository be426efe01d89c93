"""Objects made from a list of sections, and what a layout comes to, for comparing linkers."""

from pathlib import Path
from typing import NamedTuple

from binutils.diagnostics import Diagnostics
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.layout import layout_for
from binutils.elf.table_writers import StringWriter, SymbolWriter
from binutils.elf.writer import ElfWriter, NewSection
from tests.link.support import gnu_ld, pyld

_MACHINES = {
    "elf_x86_64": (c.EM_X86_64, 64),
    "elf_i386": (c.EM_386, 32),
    "elf32lriscv": (c.EM_RISCV, 32),
    "elf64lriscv": (c.EM_RISCV, 64),
}
_FLAGS = {"a": c.SHF_ALLOC, "w": c.SHF_WRITE, "x": c.SHF_EXECINSTR, "T": c.SHF_TLS}
_TYPES = {"0": c.SHT_NOBITS, "n": c.SHT_NOTE}


def write_object(path, target, lines):
    """A line is like ".bss aw0 20 4 counter": name, kind, size, alignment, symbols at its start.

    The kind has the assembler's letters, and 0 for NOBITS or n for a note. "-" is no flags.
    """
    machine, bits = _MACHINES[target.emulation]
    layout = layout_for(bits, False)
    writer, symbols = ElfWriter(layout, machine, c.ET_REL), SymbolWriter(layout, StringWriter())
    for number, line in enumerate(lines):
        name, kind, size, alignment, *names = line.split()
        type = next((_TYPES[letter] for letter in kind if letter in _TYPES), c.SHT_PROGBITS)
        flags = sum(_FLAGS.get(letter, 0) for letter in kind)
        filler = 0 if type == c.SHT_NOTE else (sum(Path(path).name.encode()) + number) % 255 + 1
        data = b"" if type == c.SHT_NOBITS else bytes([filler]) * int(size)
        section = writer.add(NewSection(name, type, flags, data, int(alignment)))
        section.size = int(size)
        for symbol in names:
            symbol_type = c.STT_TLS if flags & c.SHF_TLS else c.STT_NOTYPE
            symbols.add(symbol, 0, 0, symbol_type, c.STB_GLOBAL, 0, section.index)
    writer.add(NewSection(".note.GNU-stack", c.SHT_PROGBITS))
    writer.add_symbols(symbols)
    Path(path).write_bytes(writer.build())
    return path


class Outcome(NamedTuple):
    sections: list  # Of those with a size: name, address, load address, size, kind.
    symbols: dict
    absolute: list
    segments: list  # Type, address, load address, size in the file and in memory, flags.
    image: dict  # The bytes of each stored section, by load address.

    def section(self, name):
        """Its address, load address and size."""
        return next(row[1:4] for row in self.sections if row[0] == name)

    @property
    def names(self):
        return [row[0] for row in self.sections]


def outcome(path):
    elf = ElfFile(Path(path).read_bytes(), Diagnostics(str(path)))
    sections, image = [], {}
    for section in elf.written_sections:
        if section.size and section.type not in (c.SHT_SYMTAB, c.SHT_STRTAB):
            load_address = _load_address(elf, section)
            kind = "".join(letter for letter, flag in _FLAGS.items() if section.flags & flag)
            kind += "0" * (section.type == c.SHT_NOBITS)
            sections.append((section.name, section.address, load_address, section.size, kind))
            if section.flags & c.SHF_ALLOC and section.type != c.SHT_NOBITS:
                image[load_address] = section.data()
    defined = [symbol for symbol in elf.symbols if symbol.is_defined and symbol.name]
    defined = [symbol for symbol in defined if symbol.type not in (c.STT_FILE, c.STT_SECTION)]
    segments = [
        (s.type, s.address, s.physical_address, s.file_size, s.memory_size, s.flags)
        for s in elf.segments
    ]
    return Outcome(
        sections,
        {symbol.name: symbol.value for symbol in defined},
        sorted(symbol.name for symbol in defined if symbol.shndx == c.SHN_ABS),
        segments,
        image,
    )


def comparable(segments):
    """GNU measures zeros by their load addresses, and so can leave out their padding."""
    kept = [segment for segment in segments if segment[3] or segment[1] == segment[2]]
    return [(*s[:4], s[4] if s[1] == s[2] else 0, s[5]) for s in kept]


def _load_address(elf, section):
    if section.flags & c.SHF_ALLOC and section.type != c.SHT_NOBITS:
        for segment in elf.segments:
            start = section.offset - segment.offset
            if segment.type == c.PT_LOAD and 0 <= start < segment.file_size:
                return segment.physical_address + start
    return section.address


class Bench:
    """A folder with objects in it, which either linker links by a script."""

    def __init__(self, folder, target):
        self.folder = Path(folder)
        self.target = target
        self.inputs = []

    def add(self, name, *lines):
        self.inputs.append(write_object(self.folder / name, self.target, lines))
        return self

    def _words(self, script, words, output):
        if script is not None:
            (self.folder / "test.ld").write_text(script)
            words = ("-T", self.folder / "test.ld", *words)
        return [*words, *self.inputs, "-o", self.folder / output]

    def run(self, script, *words):
        return pyld("-m", self.target.emulation, *self._words(script, words, "ours"))

    def run_gnu(self, script, *words):
        return gnu_ld(self.target, *self._words(script, words, "gnu"), check=False)

    def link(self, script, *words):
        result = self.run(script, *words)
        assert result.status == 0, result.stderr
        return outcome(self.folder / "ours")

    def fail(self, script, *words):
        """The messages of a link that must fail."""
        result = self.run(script, *words)
        assert result.status == 1
        assert not (self.folder / "ours").exists()
        return result.stderr.replace(f"{self.folder}/", "")

    def differences(self, script, *words):
        """How our output differs from GNU's, as lines. If both refuse the link, it does not."""
        words = ("--print-memory-usage", *words)
        theirs, mine = self.run_gnu(script, *words), self.run(script, *words)
        if theirs.returncode or mine.status:
            agree = bool(theirs.returncode) == bool(mine.status)
            return [] if agree else [f"status: GNU says {theirs.stderr!r}, we say {mine.stderr!r}"]
        expected, actual = outcome(self.folder / "gnu"), outcome(self.folder / "ours")
        found = []
        for sections, _, _, segments, _ in (expected, actual):
            sections.sort(key=lambda row: (row[1], row[0]))
            segments[:] = comparable(segments)
        for field, wanted, got in zip(Outcome._fields, expected, actual, strict=True):
            if wanted != got:
                found.append(
                    f"{field}: GNU has {_only(wanted, got)}\n  we have {_only(got, wanted)}"
                )
        if theirs.stdout != mine.stdout.decode() and not found:
            found.append(f"usage: GNU has {theirs.stdout[55:]!r}\n  we have {mine.stdout[55:]!r}")
        return found


def _only(these, those):
    if isinstance(these, dict):
        these, those = sorted(these.items()), list(those.items())
    return _spelled([item for item in these if item not in those] or these)


def _spelled(item):
    if isinstance(item, list | tuple):
        return "(" + " ".join(map(_spelled, item)) + ")"
    return (
        f"{item:x}"
        if isinstance(item, int)
        else item[:24].hex()
        if isinstance(item, bytes)
        else item
    )
