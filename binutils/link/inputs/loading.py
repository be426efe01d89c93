"""Going through the inputs in order. What is wanted at each point decides what comes in."""

import os

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.archive import Archive, Member
from binutils.elf.bitcode import BITCODE_MAGIC
from binutils.elf.file import ElfFile
from binutils.files import read_source
from binutils.link import options as kinds
from binutils.link.inputs import completion
from binutils.link.inputs.archives import ArchiveSearch, IndexedArchive
from binutils.link.inputs.libraries import Library
from binutils.link.inputs.objects import ObjectReader, only_lto_code
from binutils.link.inputs.search import Finder, library_file_names
from binutils.link.inputs.target import check_machine, choose_machine, default_machine
from binutils.link.model import InputFile, Symbol
from binutils.link.options import Input, Mode
from binutils.link.report import LinkError
from binutils.link.script.reading import read_assignment, read_script
from binutils.link.state import Extraction, Link

MAX_SCRIPT_DEPTH = 32

_SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".h", ".s", ".S", ".asm")


def load_inputs(link: Link) -> None:
    loader = _Loader(link)
    choose_machine(link)
    # What -T and --defsym say holds from the start, wherever they stand.
    inputs = [pair for item in link.options.inputs for pair in loader.expand(item)]
    if not any(item.kind not in (kinds.GROUP_START, kinds.GROUP_END) for item, _ in inputs):
        raise link.report.fatal("no input files")
    _want_named_symbols(link)
    for item, script in inputs:
        loader.load(item, script)
    loader.close_groups()
    default_machine(link)
    if not loader.is_complete:
        link.report.stop_on_errors()
    completion.finish(link, loader.finder)


def _want_named_symbols(link: Link) -> None:
    options = link.options
    names = options.undefined + options.required
    if options.entry or not (options.shared or options.relocatable):
        names += [name for name in [link.entry_name()] if not name[0].isdigit()]
    for name in names:
        link.symbols.want(name)


class _Loader:
    def __init__(self, link: Link) -> None:
        self.finder = Finder(link)
        self.is_complete = True
        self._link = link
        self._objects = ObjectReader(link.symbols, link.options)
        self._sonames: set[str] = set()
        self._named_by_libraries: set[str] = set()
        # For each open group, what to look at again when it closes.
        self._groups: list[list[ArchiveSearch | Library]] = []
        self._script_depth = 0

    def expand(self, item: Input) -> list[tuple[Input, str]]:
        """The inputs that an item stands for, each with the script that names it."""
        if item.kind == kinds.ASSIGNMENT:
            read_assignment(self._link, item.name)
            return []
        if item.kind != kinds.SCRIPT:
            return [(item, "")]
        path = self.finder.script(item.name)
        self._note_path(path)
        text = read_source(path)
        if "\0" in text:
            raise FormatError(path, "is not text, so it cannot be a linker script")
        named = read_script(self._link, text, path, item.mode, True)
        return [(inner, path) for inner in named]

    def load(self, item: Input, script: str) -> None:
        if item.kind == kinds.GROUP_START:
            self._groups.append([])
        elif item.kind == kinds.GROUP_END:
            self._close_group()
        elif path := self._find(item, script):
            self._note_path(path)
            self._load_file(path, item)

    def close_groups(self) -> None:
        while self._groups:
            self._link.report.warn("--start-group has no --end-group; one is assumed at the end")
            self._close_group()

    def _find(self, item: Input, script: str) -> str | None:
        finder, notes = self.finder, []
        if item.kind == kinds.LIBRARY:
            only_static = item.mode.static or self._link.options.relocatable
            path, shown = finder.library(item.name, only_static), f"-l{item.name}"
            if path is None:
                notes = self._where_library_was_sought(item.name, only_static)
        elif script:
            path, shown = finder.named_in_script(item.name, script), item.name
            notes = [f"{script} names it"]
        else:
            finder.passed_over, shown = [], finder.rooted(item.name)
            is_in_memory = shown in self._link.options.objects_in_memory
            path = shown if is_in_memory or os.path.exists(shown) else None
        if path is None:
            notes += [f"{other} is for another machine" for other in finder.passed_over]
            self._link.report.error(f"cannot find {shown}: No such file or directory", *notes)
            self.is_complete = False
        return path

    def _where_library_was_sought(self, name: str, only_static: bool) -> list[str]:
        names = " or ".join(library_file_names(name, only_static))
        folders = dict.fromkeys(map(os.path.normpath, filter(os.path.isdir, self.finder.folders())))
        notes = [f"looked for {names} in: {' '.join(folders) or 'no folder'}"]
        bare = name.removeprefix("lib").removesuffix(".a").removesuffix(".so")
        if bare != name and name[:1] != ":":
            notes.append(f"-l takes the name without `lib' and the ending: -l{bare}")
        return notes

    def _note_path(self, path: str) -> None:
        self._link.paths_read.append(path)
        if self._link.options.trace:
            self._link.report.show(path + "\n")

    def _load_file(self, path: str, item: Input) -> None:
        if item.mode.binary or item.kind == kinds.SYMBOLS_ONLY:
            from binutils.link.inputs import raw

            (raw.load_bytes if item.mode.binary else raw.load_symbols)(self._link, path)
            return
        opened = self.finder.open(path)
        if isinstance(opened, str):
            self._load_script(path, opened, item.mode)
        elif isinstance(opened, Archive):
            self._load_archive(opened, item.mode)
        elif opened.header.e_type == c.ET_DYN and not _is_pie(opened):
            name = os.path.basename(path) if item.kind == kinds.LIBRARY else path
            self._load_library(opened, name, item.mode)
        else:
            self._load_object(InputFile(path, opened), opened)

    def _load_script(self, path: str, text: str, mode: Mode) -> None:
        if self._script_depth == MAX_SCRIPT_DEPTH:
            cause = f"scripts nest over {MAX_SCRIPT_DEPTH} deep; does this one name itself?"
            raise FormatError(path, cause)
        self._script_depth += 1
        try:
            items = read_script(self._link, text, path, mode, False)
        except LinkError:
            if not path.endswith(_SOURCE_ENDINGS):
                raise
            raise FormatError(path, "is source text; compile or assemble it first") from None
        for item in items:
            self.load(item, path)
        self._script_depth -= 1

    def _load_object(self, file: InputFile, elf: ElfFile) -> None:
        if not elf.is_relocatable:
            what = "a program" if elf.is_program else "not a relocatable object"
            raise FormatError(file.label, f"is {what}, so it cannot be an input to a link")
        check_machine(self._link, elf)
        self._link.objects.append(file)
        self._objects.read(file, elf)

    def _load_archive(self, archive: Archive, mode: Mode) -> None:
        indexed = self._link.archives.get(archive.path)
        if indexed is None:
            indexed = self._link.archives[archive.path] = IndexedArchive(archive)
        if mode.whole_archive:
            for member in archive.members:
                if member.header_offset not in indexed.taken:
                    self._extract(indexed, member, None)
            return
        if archive.index_member is None and archive.members:
            raise FormatError(archive.path, "the archive has no index; run pyranlib to add one")
        search = ArchiveSearch(indexed, self._link.symbols, self._extract)
        search.run()
        if self._groups:
            self._groups[-1].append(search)

    def _extract(self, indexed: IndexedArchive, member: Member, symbol: Symbol | None) -> None:
        archive = indexed.archive
        indexed.taken.add(member.header_offset)
        try:
            elf = archive.open(member)
        except FormatError as error:
            is_lto = archive.member_data(member)[:4] == BITCODE_MAGIC
            raise (only_lto_code(error.path) if is_lto else error) from None
        file = InputFile(elf.path, elf)
        file.name, file.archive = member.name, archive.path
        self._link.extractions.append(Extraction(file, symbol, symbol and symbol.wanted_by))
        self._load_object(file, elf)
        if member.external_path is None:
            file.close(member.stored_view(), lambda: archive.open(member))

    def _load_library(self, elf: ElfFile, name: str, mode: Mode) -> None:
        if mode.static or self._link.options.relocatable:
            option = "-r" if self._link.options.relocatable else "-static or -Bstatic"
            raise FormatError(elf.path, f"is a shared library, which {option} cannot link")
        check_machine(self._link, elf)
        passed = self._link.passed_libraries
        library = passed.pop(elf.path, None) or Library(elf, name)
        if not self._offer(library, mode.as_needed) and self._groups:
            self._groups[-1].append(library)
        if mode.copies_needed:
            self._offer_dependencies(library)

    def _offer_dependencies(self, library: Library) -> None:
        pending, seen = [library], {library.file.soname}
        for user in pending:
            for name in [name for name in user.needed if name not in seen]:
                seen.add(name)
                if found := completion.find_dependency(self._link, self.finder, user, name):
                    pending.append(found)
                    self._offer(found, True)

    def _offer(self, library: Library, as_needed: bool) -> bool:
        """Whether the output now needs the library."""
        link, soname = self._link, library.file.soname
        if soname in self._sonames:
            return True
        if as_needed and not library.is_wanted(link.symbols, soname in self._named_by_libraries):
            link.passed_libraries[library.file.label] = library
            return False
        link.passed_libraries.pop(library.file.label, None)
        self._sonames.add(soname)
        self._named_by_libraries.update(library.needed)
        link.libraries.append(library.file)
        link.library_contents.append(library)
        library.add_symbols(link.symbols)
        return True

    def _close_group(self) -> None:
        if not self._groups:
            raise self._link.report.fatal("--end-group has no --start-group before it")
        members, wanted, seen = self._groups.pop(), self._link.symbols.wanted, -1
        while seen != len(wanted):
            seen = len(wanted)
            for member in members:
                if isinstance(member, Library):
                    self._offer(member, True)
                else:
                    member.run()
        if self._groups:
            self._groups[-1] += members


def _is_pie(elf: ElfFile) -> bool:
    flags = elf.dynamic.get(c.DT_FLAGS_1) if elf.dynamic else None
    return bool((flags or 0) & c.DF_1_PIE)
