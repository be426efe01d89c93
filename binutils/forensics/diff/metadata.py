"""Differences that do not change how a file runs: identifiers, comments, symbols, debug data."""

import hashlib
from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.notes import read_notes
from binutils.elf.relocations import RELOCATION_TABLES
from binutils.forensics.diff.code import CodeComparison
from binutils.forensics.diff.footing import Files, has_headers
from binutils.forensics.diff.model import Change
from binutils.text import decode

_TEXTS = {
    ".comment": "comment",
    ".gnu_debuglink": "debug link",
    ".gnu_debugaltlink": "debug link (shared part)",
    ".GCC.command.line": "compiler options",
}
_DEBUG = (".debug", ".zdebug", ".stab", ".gdb_index", ".gnu_debugdata", ".ctf", ".BTF", ".mdebug")
_OTHERS = (
    ".note",
    ".symtab",
    ".strtab",
    ".shstrtab",
    ".llvm",
    ".gnu.build",
    ".gnu.warning",
    ".pdr",
)
_MOST_RENAMED = 50
_SHOWN_BYTES = 32


def is_metadata(name: str) -> bool:
    """Whether a section of this name only describes the file."""
    bare = name.removeprefix(".rela").removeprefix(".rel")
    return name in _TEXTS or bare.startswith(_DEBUG + _OTHERS) or name.endswith(".attributes")


def digest(data: bytes) -> str:
    return f"{len(data)} bytes, SHA-256 {hashlib.sha256(data).hexdigest()[:12]}"


def metadata_changes(code: CodeComparison, files: Files) -> list[Change]:
    before, after = map(_facts, files)
    facts = [Change(what, before.get(what), after.get(what)) for what in before | after]
    return [*(fact for fact in facts if fact.old != fact.new), *_renamed(code)]


def _facts(elf: ElfFile) -> dict[str, str]:
    facts: dict[str, list[str]] = {}
    budget = 2 * elf.image.size  # Only sections that overlap hold more.
    for section in elf.sections:
        if budget > 0 and section.size and section.type != c.SHT_NOBITS:
            budget -= min(section.size, elf.image.size)
            for what, value in _section_facts(section):
                facts.setdefault(what, []).append(value)
    if elf.symbols:
        facts["symbol table"] = [f"{len(elf.symbols)} symbols"]
    facts["section headers"] = ["present" if has_headers(elf) else "missing"]
    return {what: "; ".join(values) for what, values in facts.items()}


def _section_facts(section: Section) -> Iterator[tuple[str, str]]:
    name = section.name
    if section.type == c.SHT_NOTE:
        for note in read_notes(section):
            is_id = note.owner == "GNU" and note.type == c.NT_GNU_BUILD_ID
            what = "build ID" if is_id else f"note {note.owner} {note.type:#x}"
            is_short = len(note.descriptor) <= _SHOWN_BYTES
            yield what, note.descriptor.hex() if is_short else digest(note.descriptor)
    elif name.startswith(".gnu_debug") and name in _TEXTS:
        path, _, rest = section.raw().partition(b"\0")
        yield _TEXTS[name], f"{decode(path)} ({rest[-20:].lstrip(bytes(1)).hex()})"
    elif name in _TEXTS:
        yield _TEXTS[name], "; ".join(decode(text) for text in section.raw().split(b"\0") if text)
    elif is_metadata(name) and section.type not in (
        c.SHT_SYMTAB,
        c.SHT_STRTAB,
        *RELOCATION_TABLES,
    ):
        kind = "debug section" if name.startswith(_DEBUG) else "section"
        yield f"{kind} {name}", digest(section.raw())


def _renamed(code: CodeComparison) -> list[Change]:
    pairs = [(old.names, new.names) for old, new in code.matcher.pairs.items()]
    names = {variable.address: variable.name for variable in code.new.variables}
    for variable in code.old.variables:
        if name := names.get(code.addresses.pairs.get(variable.address, -1)):
            pairs.append(([variable.name], [name]))
    renamed = [
        Change("symbol name", old[0], new[0])
        for old, new in pairs
        if old and new and set(old).isdisjoint(new)
    ]
    if len(renamed) > _MOST_RENAMED:
        renamed[_MOST_RENAMED:] = [
            Change("more symbol names", None, str(len(renamed) - _MOST_RENAMED))
        ]
    return renamed
