"""Changes in what the loader sees: where it starts, what it loads and binds, what it protects.

Each file is reduced to facts by name, such as "import puts", and the two sets are compared.
Addresses are compared by the code they point at, so a moved entry point is no change.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf import names, schemas
from binutils.elf.file import ElfFile
from binutils.elf.machine_names import MACHINES
from binutils.elf.symbols import Symbol
from binutils.forensics.diff.model import Change
from binutils.forensics.hardening import hardening

_NAMING_TAGS = {
    "SONAME": "library name",
    "RPATH": "run path (RPATH)",
    "RUNPATH": "run path",
    "AUDIT": "audit library",
    "DEPAUDIT": "audit library of dependencies",
    "FILTER": "filter library",
    "AUXILIARY": "auxiliary library",
}
_HARDENING = ("RELRO", "non-executable stack", "PIE", "stack canary", "fortify")
# What is called, the tag of one function, and the section type and tags of an array of them.
_HOOKS = (
    ("early constructor", None, c.SHT_PREINIT_ARRAY, c.DT_PREINIT_ARRAY, c.DT_PREINIT_ARRAYSZ),
    ("constructor", c.DT_INIT, c.SHT_INIT_ARRAY, c.DT_INIT_ARRAY, c.DT_INIT_ARRAYSZ),
    ("destructor", c.DT_FINI, c.SHT_FINI_ARRAY, c.DT_FINI_ARRAY, c.DT_FINI_ARRAYSZ),
)
# Aligning two lists of constructors is quadratic at worst, so a match is sought only this far.
_LOOK_AHEAD = 200
_SYMBOL_KINDS = {
    c.STT_FUNC: "function",
    c.STT_GNU_IFUNC: "indirect function",
    c.STT_OBJECT: "object",
    c.STT_COMMON: "object",
    c.STT_TLS: "thread-local object",
}

# An address in the file, or the name of a symbol that another file defines.
Target = int | str


class Places(NamedTuple):
    """What matching the functions has taught about addresses of code."""

    # Whether an address in the old file and one in the new are the same place of one function.
    correspond: Callable[[int, int], bool]
    old_label: Callable[[int], str | None]
    new_label: Callable[[int], str | None]


def loader_changes(old: ElfFile, new: ElfFile, places: Places | None = None) -> tuple[Change, ...]:
    """The gravest first. Without `places`, only symbols tell that code has merely moved."""
    pair = _Pair(_View(old), _View(new), places)
    return (
        *_differences(_identity(old), _identity(new)),
        *pair.entry_point(),
        *(change for hook in _HOOKS for change in pair.hooks(*hook)),
        *_differences(_loading(old), _loading(new)),
        *_libraries(old.needed_libraries, new.needed_libraries),
        *_differences(_permissions(old), _permissions(new)),
        *_hardening(old, new),
        *_members("import", pair.old.imports, pair.new.imports),
        *_members("export", pair.old.exports, pair.new.exports),
        *pair.redirected_exports(),
        *_members("needed version", _needed_versions(old), _needed_versions(new)),
    )


def _differences(old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    for what in old | new:
        if old.get(what) != new.get(what):
            yield Change(what, old.get(what), new.get(what))


def _members(what: str, old: dict[str, str], new: dict[str, str]) -> list[Change]:
    """Sets of descriptions by name: the added, the changed, then the removed."""
    changes = [Change(what, *change[1:]) for change in _differences(old, new)]
    return sorted(changes, key=lambda it: (it.new is None, it.old is not None, it.new or it.old))


def _identity(elf: ElfFile) -> dict[str, str]:
    header = elf.header
    order = "big" if elf.big_endian else "little"
    return {
        "machine": f"{MACHINES.get(elf.machine, elf.machine)}, {elf.bits}-bit {order}-endian",
        "file type": names.FILE_TYPES.get(header.e_type, hex(header.e_type)),
        "machine flags": hex(header.e_flags),
    }


def _loading(elf: ElfFile) -> dict[str, str]:
    facts: defaultdict[str, list[str]] = defaultdict(list)
    if elf.interpreter:
        facts["interpreter"].append(elf.interpreter)
    if loads := [segment.address for segment in elf.segments if segment.type == c.PT_LOAD]:
        facts["load address"].append(hex(min(loads)))
    if dynamic := elf.dynamic:
        for tag, value in dynamic.entries:
            name = names.DYNAMIC_TAGS.get(tag, "")
            if name in _NAMING_TAGS:
                facts[_NAMING_TAGS[name]].append(dynamic.strings.get(value))
            elif name in ("FLAGS", "FLAGS_1") and value:
                known, rest = names.split_flags(value, names.DYNAMIC_FLAGS[name])
                facts["dynamic flags"] += known + [hex(rest)] * bool(rest)
            elif name in ("TEXTREL", "SYMBOLIC", "BIND_NOW"):
                facts["dynamic flags"].append(name)
    return {what: ", ".join(dict.fromkeys(values)) for what, values in facts.items()}


def _libraries(old: list[str], new: list[str]) -> Iterator[Change]:
    yield from _members("library", *({name: name for name in side} for side in (old, new)))
    # The first library that defines a symbol wins.
    common = set(old) & set(new)
    before, after = ([n for n in dict.fromkeys(side) if n in common] for side in (old, new))
    if before != after:
        yield Change("library order", ", ".join(before), ", ".join(after))


def _permissions(elf: ElfFile) -> dict[str, str]:
    loads = [
        "".join(names.split_flags(segment.flags, names.SEGMENT_FLAGS)[0]) or "none"
        for segment in elf.segments
        if segment.type == c.PT_LOAD
    ]
    if not elf.is_relocatable:
        return {"segment permissions": ", ".join(loads)} if loads else {}
    both = c.SHF_WRITE | c.SHF_EXECINSTR
    writable_code = [section.name for section in elf.sections if section.flags & both == both]
    return {"writable code": ", ".join(writable_code)} if writable_code else {}


def _hardening(old: ElfFile, new: ElfFile) -> Iterator[Change]:
    for what, before, after in zip(_HARDENING, hardening(old), hardening(new), strict=True):
        # Stripping a file hides the signs of a defence, but does not remove it.
        if before != after and "unknown" not in (before, after):
            yield Change(what, before, after)


def _needed_versions(elf: ElfFile) -> dict[str, str]:
    needed = [f"{v.name} of {need.file}" for need in elf.versions.needs for v in need.versions]
    return {text: text for text in needed}


def _versioned(symbol: Symbol) -> str:
    if not symbol.version or symbol.version == symbol.name:
        return symbol.name
    is_default = symbol.is_defined and not (symbol.version_hidden or symbol.version_needed)
    return symbol.name + ("@@" if is_default else "@") + symbol.version


def _describe(symbol: Symbol) -> str:
    traits = ["weak"] * (symbol.binding == c.STB_WEAK)
    if symbol.is_defined:
        traits += [names.VISIBILITIES[symbol.visibility].lower()] * bool(symbol.visibility)
        kind = _SYMBOL_KINDS.get(symbol.type, "")
        traits += [f"{kind} of {symbol.size} bytes" if "object" in kind else kind] * bool(kind)
    return f"{_versioned(symbol)} ({' '.join(traits)})" if traits else _versioned(symbol)


def _by_name(symbols: list[Symbol]) -> dict[str, str]:
    """The versions of one name go together, so that a new version shows as a change."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for symbol in symbols:
        found[symbol.name].add(_describe(symbol))
    return {name: ", ".join(sorted(texts)) for name, texts in found.items()}


class _View:
    """One file's symbols and pointers. An object shows those that the linker binds."""

    def __init__(self, elf: ElfFile) -> None:
        self.elf = elf
        table = elf.symbols if elf.is_relocatable else elf.dynamic_symbols
        self.bound = [s for s in table if s.name and s.binding != c.STB_LOCAL]
        self.imports = _by_name([s for s in self.bound if not s.is_defined])
        self.exports = _by_name([s for s in self.bound if s.is_defined])
        self.runs = not elf.is_relocatable and not elf.is_debug_only

    @cached_property
    def exported_code(self) -> dict[str, int]:
        code = [s for s in self.bound if s.is_defined and s.type in (c.STT_FUNC, c.STT_GNU_IFUNC)]
        return {_versioned(symbol): symbol.value for symbol in code}

    @cached_property
    def _names(self) -> dict[int, list[str]]:
        found: defaultdict[int, list[str]] = defaultdict(list)
        symbols = self.elf.symbols or self.elf.dynamic_symbols
        for symbol in sorted(symbols, key=lambda symbol: symbol.type != c.STT_FUNC):
            if symbol.section and symbol.name[:1] not in ("", "$") and symbol.type != c.STT_TLS:
                found[symbol.value].append(symbol.name)
        return found

    def names_at(self, address: int) -> list[str]:
        return self._names.get(address, [])

    def array(self, section_type: int, address_tag: int, size_tag: int) -> list[Target]:
        elf, dynamic = self.elf, self.elf.dynamic
        if dynamic is None:
            extents = [(s.address, s.size) for s in elf.sections if s.type == section_type]
        else:
            extents = [(dynamic.get(address_tag) or 0, dynamic.get(size_tag) or 0)]
        return [target for extent in extents[:1] for target in self._pointers(*extent)]

    def _pointers(self, address: int, size: int) -> list[Target]:
        elf = self.elf
        offset = elf.offset_of(address)
        if offset is None or not size:
            return []
        record = elf.layout.record(schemas.wide)
        stored = record.values(elf.image.read(offset, size, "an array of constructors"))
        targets: list[Target] = list(stored)
        for relocation in elf.dynamic_relocations:
            slot = (relocation.offset - address) // record.size
            if 0 <= slot < len(stored):
                addend = stored[slot] if relocation.addend is None else relocation.addend
                symbol = relocation.symbol
                if symbol is None:
                    targets[slot] = addend
                else:
                    targets[slot] = symbol.value + addend if symbol.is_defined else symbol.name
        return targets


class _Pair:
    """The comparisons that need to know where code went."""

    def __init__(self, old: _View, new: _View, places: Places | None) -> None:
        self.old, self.new = old, new
        self._places = places
        self._runs = old.runs and new.runs

    def entry_point(self) -> Iterator[Change]:
        before, after = self.old.elf.header.e_entry, self.new.elf.header.e_entry
        if self._runs and not self._same(before, after):
            yield self._change("entry point", before or None, after or None)

    def hooks(self, what: str, tag: int | None, *array: int) -> Iterator[Change]:
        if not self._runs:
            return
        before, after = (self._hooks(view, tag, *array) for view in (self.old, self.new))
        start = 0
        for target in before:
            ahead = range(start, min(len(after), start + _LOOK_AHEAD))
            found = next((place for place in ahead if self._same(target, after[place])), None)
            if found is None:
                yield self._change(what, target, None)
                continue
            yield from (self._change(what, None, added) for added in after[start:found])
            start = found + 1
        yield from (self._change(what, None, added) for added in after[start:])

    @staticmethod
    def _hooks(view: _View, tag: int | None, *array: int) -> list[Target]:
        dynamic = view.elf.dynamic
        single = dynamic.get(tag) if dynamic and tag else None
        return [single, *view.array(*array)] if single else view.array(*array)

    def redirected_exports(self) -> Iterator[Change]:
        """Only `.symtab` can witness these; without it an export names its function."""
        if not (self._runs and self.old.elf.symbols and self.new.elf.symbols):
            return
        for name, before in self.old.exported_code.items():
            after = self.new.exported_code.get(name)
            if after is not None and not self._same(before, after):
                yield self._change(f"target of export {name}", before, after)

    def _same(self, old: Target, new: Target) -> bool:
        if isinstance(old, str) or isinstance(new, str) or not old or not new:
            return old == new
        before, after = self.old.names_at(old), self.new.names_at(new)
        if before and after and not set(before).isdisjoint(after):
            return True
        if self._places is None:
            return old == new
        # Where nothing is known about either address, the number is all there is to go by.
        is_unknown = not (self._places.old_label(old) or self._places.new_label(new))
        return self._places.correspond(old, new) or (is_unknown and old == new)

    def _change(self, what: str, old: Target | None, new: Target | None) -> Change:
        places = self._places
        return Change(
            what,
            _label(self.old, old, places.old_label if places else None),
            _label(self.new, new, places.new_label if places else None),
        )


def _label(
    view: _View, target: Target | None, known: Callable[[int], str | None] | None
) -> str | None:
    if not isinstance(target, int):
        return target
    name = next(iter(view.names_at(target)), None) or (known(target) if known else None)
    if name:
        return f"{name} at {target:#x}"
    section = view.elf.section_at(target)
    return f"{target:#x} in {section.name}" if section else f"{target:#x}, in no section"
