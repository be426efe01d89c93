"""Taking in a relocatable object: its sections, its groups and its symbols."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import read_u32_le

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol as ElfSymbol
from binutils.elf.symbols import symbol_name
from binutils.link.model import (
    DEFINED,
    Group,
    InputFile,
    InputSection,
    RelocationTable,
    Symbol,
    TableForm,
)
from binutils.link.options import LinkOptions
from binutils.link.symbols import SymbolTable

WARNING_PREFIX: Final = ".gnu.warning"
MAX_ALIGNMENT: Final = 1 << 32

_LLVM_ADDRESS_TABLE: Final = 0x6FFF4C03  # It lists symbols by index, which linking changes.
_LLVM_CALL_GRAPH: Final = 0x6FFF4C09  # A hint for ordering, with REL relocations on any machine.
_LINK_ONCE: Final = ".gnu.linkonce."
DEBUG_PREFIXES: Final = (".debug", ".stab", ".line", ".gnu.linkonce.wi.", ".gnu.debuglto_")


@final
class ObjectReader:
    def __init__(self, symbols: SymbolTable, options: LinkOptions) -> None:
        self._unnamed = Symbol("", InputFile(""))  # A group's signature, until symbols are read.
        self._symbols = symbols
        self._is_partial = options.relocatable
        self._strips_debug = options.strip != ""
        self._drops_labels = options.discard != "none"
        self._groups: dict[str, Group] = {}
        self._forms: dict[int, TableForm] = {}  # By section type.

    def read(self, file: InputFile, elf: ElfFile) -> None:
        headers = elf.sections
        is_cluttered = elf.machine == c.EM_RISCV and self._drops_labels
        entries = elf.symbols_in_use(_indexes_in_use(elf)) if is_cluttered else elf.symbols
        table = InputSection(file, "a table", c.SHT_NULL, 0, 1, 0)
        table.is_live = False
        sections = [table if _is_table(h) else self._section(file, h) for h in headers]
        signatures: list[tuple[Group, int]] = []
        for header in headers:
            if header.type == c.SHT_GROUP:
                signatures.append((self._group(file, header, sections, entries), header.info))
            elif header.type in (c.SHT_RELA, c.SHT_REL, c.SHT_CREL):
                self._attach_relocations(file, elf, elf.expanded(header), sections)
        for header in headers:
            section = sections[header.index]
            if section.group is None and section.name.startswith(_LINK_ONCE):
                self._link_once(section)
            if section.is_live:
                _fill(section, header, sections)
        if elf.machine == c.EM_386 and elf.section_of_type(c.SHT_CREL):
            from binutils.link.inputs.addends import store_addends

            store_addends(elf, sections)
        self._read_symbols(file, entries, sections)
        for group, index in signatures:
            group.signature = file.symbols[index]
        elf.release()

    def _section(self, file: InputFile, header: Section) -> InputSection:
        """Also for one that is left out, so that a symbol always has a section, if a dead one."""
        name, alignment = header.name, header.alignment
        if name.startswith(".zdebug"):
            name = "." + name[2:]
        flags = header.flags & ~c.SHF_COMPRESSED
        section = InputSection(file, name, header.type, flags, alignment or 1, header.entry_size)
        section.size = header.size
        if name == ".note.GNU-stack":
            file.wants_executable_stack = flags & c.SHF_EXECINSTR != 0
            section.is_live = False
        elif name.startswith(WARNING_PREFIX) and not self._is_partial:
            file.warnings.append(header)
            section.is_live = False
        elif self._reaches_output(section):
            file.sections.append(section)
        else:
            section.is_live = False
        return section

    def _reaches_output(self, section: InputSection) -> bool:
        flags = section.flags
        if (
            self._strips_debug
            and not flags & c.SHF_ALLOC
            and section.name.startswith(DEBUG_PREFIXES)
        ):
            return False
        return self._is_partial or flags & c.SHF_EXCLUDE == 0

    def _group(
        self,
        file: InputFile,
        header: Section,
        sections: list[InputSection],
        entries: list[ElfSymbol],
    ) -> Group:
        raw = header.raw()
        words = [int(read_u32_le(raw, start)) for start in range(0, len(raw) - 3, 4)]
        members = [sections[index] for index in words[1:] if index < len(sections)]
        if len(members) != len(words) - 1 or header.info >= len(entries):
            raise FormatError(file.label, f"{header.label} is not a valid group")
        name = symbol_name(entries[header.info])
        group = Group(self._unnamed, name, words[0] & c.GRP_COMDAT != 0)
        self._enrol(group, members)
        return group

    def _attach_relocations(
        self, file: InputFile, elf: ElfFile, table: Section, sections: list[InputSection]
    ) -> None:
        if table.flags & c.SHF_ALLOC:
            return  # It is data that the program reads.
        if not 0 < table.info < len(sections) or sections[table.info].relocation_table is not None:
            raise FormatError(file.label, f"{table.label} has no section of its own to relocate")
        if elf.sections[table.info].type == _LLVM_CALL_GRAPH:
            return
        if table.type == c.SHT_REL and elf.machine != c.EM_386:
            raise FormatError(file.label, f"{table.label} lacks the addends that its machine needs")
        form = self._forms.get(table.type)
        if form is None:
            form = self._forms[table.type] = TableForm(elf.layout, table.type == c.SHT_RELA)
        end = table.offset + table.size
        if (
            table.entry_size != int(form.size)
            or table.size % table.entry_size
            or end > table.image.size
        ):
            table.table(form.size)  # It says what is wrong.
        attached = RelocationTable(form, table.offset, end, table.info)
        if table.image is not elf.image:
            attached.expanded = table.raw()
        sections[table.info].relocation_table = attached

    def _link_once(self, section: InputSection) -> None:
        """The forerunner of groups. A function saved this way may meet itself saved in a group."""
        name = section.name.removeprefix(_LINK_ONCE + "t.")
        self._enrol(Group(Symbol(name, section.file), name, True), [section])
        if self._is_partial:
            section.group = None

    def _enrol(self, group: Group, sections: list[InputSection]) -> None:
        winner = self._groups.setdefault(group.name, group) if group.is_comdat else group
        for section in sections:
            if section.is_live:
                group.members.append(section)
                section.group = group
                section.is_live = winner is group
        if winner is not group:
            group.winner = winner

    def _read_symbols(
        self, file: InputFile, entries: list[ElfSymbol], sections: list[InputSection]
    ) -> None:
        symbols, table = file.symbols, self._symbols
        for entry in entries:
            if entry.index == 0 and symbols:
                symbols.append(symbols[0])
                file.first_global = len(symbols)
                continue
            section: InputSection | None = None
            if entry.section is not None:
                section = sections[entry.section_index]
            elif entry.shndx != c.SHN_UNDEF and entry.shndx != c.SHN_ABS:
                _check_common(file, entry)
            if entry.binding != c.STB_LOCAL:
                symbols.append(table.add(entry, file, section))
                continue
            symbol = Symbol(entry.name, file)
            symbol.kind, symbol.binding, symbol.type = DEFINED, c.STB_LOCAL, entry.type
            symbol.section, symbol.value, symbol.size = section, entry.value, entry.size
            symbol.visibility, symbol.other = entry.other & 3, entry.other & ~3
            symbols.append(symbol)
            file.first_global = len(symbols)


def _is_table(header: Section) -> bool:
    """Whether it describes the object, and is no part of the program."""
    type = header.type
    if header.flags & c.SHF_ALLOC:
        return type == c.SHT_NULL
    if c.SHT_SYMTAB <= type <= c.SHT_RELA or c.SHT_GROUP <= type <= c.SHT_SYMTAB_SHNDX:
        return True
    return type in (c.SHT_NULL, c.SHT_REL, c.SHT_CREL, _LLVM_ADDRESS_TABLE, _LLVM_CALL_GRAPH)


def _indexes_in_use(elf: ElfFile) -> set[int]:
    """Most symbols in RISC-V's libraries are labels left over from stripped debug sections."""
    indexes: set[int] = set()
    record, is_64 = elf.layout.record(schemas.rela), elf.bits == 64
    # The index is the high half of r_info, or all but its low byte.
    first, shift = record.offset_of("r_info") + 4 * is_64, 0 if is_64 else 8
    for header in elf.sections:
        header = elf.expanded(header)
        if header.type == c.SHT_GROUP:
            indexes.add(header.info)
        elif header.type == c.SHT_RELA:
            raw, start = header.raw(), first
            while start + 4 <= len(raw):
                indexes.add(int(read_u32_le(raw, start)) >> shift)
                start += record.size
    return indexes


def _fill(section: InputSection, header: Section, sections: list[InputSection]) -> None:
    is_compressed = header.is_compressed
    if header.type == c.SHT_NOBITS:
        pass
    elif is_compressed or header.offset + header.size > header.image.size:
        section.set_data(header.data())
    else:
        section.leave_in_file(header.offset)
    if is_compressed:
        from binutils.elf.compression import compression_header

        compression = compression_header(header)
        section.alignment = (compression.alignment if compression else section.alignment) or 1
    alignment = section.alignment
    if alignment & alignment - 1 or alignment > MAX_ALIGNMENT:
        cause = f"{header.label} has alignment {alignment}, not a power of two up to 4 GiB"
        raise FormatError(section.file.label, cause)
    if header.flags & c.SHF_LINK_ORDER and header.linked is not None:
        section.link = sections[header.link]


def _check_common(file: InputFile, entry: ElfSymbol) -> None:
    if entry.name == "__gnu_lto_slim":
        raise only_lto_code(file.label)
    if entry.shndx != c.SHN_COMMON and entry.shndx != c.SHN_X86_64_LCOMMON:
        cause = f"symbol `{entry.name}' is in section {entry.shndx:#x}, which is not supported"
        raise FormatError(file.label, cause)
    if entry.binding == c.STB_LOCAL or entry.value > MAX_ALIGNMENT:
        raise FormatError(file.label, f"common symbol `{entry.name}' is not valid")


def only_lto_code(label: str) -> FormatError:
    return FormatError(
        label,
        "holds only intermediate code for link-time optimisation (LTO), which is not supported; "
        "compile it without -flto, or with GCC's -ffat-lto-objects",
    )
