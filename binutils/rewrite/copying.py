"""The copy of one file, whatever it holds."""

import os
import stat
import struct
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from binutils.diagnostics import Diagnostics, FormatError, Listener
from binutils.elf import constants as c
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer, map_file
from binutils.elf.writer import Part
from binutils.files import replace_file
from binutils.rewrite import contents, sections
from binutils.rewrite.build_notes import merge_build_notes
from binutils.rewrite.formats import check_range, convert
from binutils.rewrite.model import Draft
from binutils.rewrite.options import FLAT_FORMATS, CopyOptions
from binutils.rewrite.reading import read_core_parts, read_elf, read_segments_only
from binutils.rewrite.symbols import change_symbols, may_keep_symbols
from binutils.rewrite.writing import elf_parts

# These vouch for the former bytes.
_OF_CONTENTS = {"security.capability", "security.ima", "security.evm"}


def copy_file(source: str, target: str | None, options: CopyOptions, listener: Listener) -> None:
    """Without a `target`, the source is replaced. Nothing is written unless all went well."""
    status = os.stat(source)
    is_in_place = target is None or (os.path.exists(target) and os.path.samefile(source, target))
    target = target or source
    copy = _Copy(options, target, listener)
    # Windows would not let a file be replaced while it is mapped.
    content = map_file(source)[:] if is_in_place and os.name == "nt" else map_file(source)
    parts = copy.of_file(content, source)
    for path, data in copy.dumps:
        replace_file(path, [data])
    prepare = _inheritor(source, status, is_in_place, options.preserve_dates)
    mode = 0o600 if is_in_place else 0o777 if copy.is_program else 0o666
    replace_file(target, parts, mode, prepare)
    if is_in_place and status.st_nlink > 1 and stat.S_ISREG(status.st_mode):
        Diagnostics(target, listener).disagree("its other hard links keep the former contents")


def _inheritor(
    source: str, status: os.stat_result, is_in_place: bool, dates: bool
) -> Callable[[str], None]:
    def inherit(path: str) -> None:
        if is_in_place:
            if hasattr(os, "chown"):
                for user, group in (-1, status.st_gid), (status.st_uid, -1):
                    with suppress(OSError):
                        os.chown(path, user, group)
            _copy_attributes(source, path)
            now = os.stat(path)
            # The right to act as the former owner must not become that to act as the new one.
            lost = stat.S_ISUID * (now.st_uid != status.st_uid)
            lost |= stat.S_ISGID * (now.st_gid != status.st_gid)
            os.chmod(path, stat.S_IMODE(status.st_mode) & ~lost)
        if dates:
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    return inherit


def _copy_attributes(source: str, target: str) -> None:
    """Without its access list, a file's group would get the rights of the list's mask."""
    if sys.platform == "linux":
        with suppress(OSError):
            for name in set(os.listxattr(source)) - _OF_CONTENTS:
                with suppress(OSError):
                    os.setxattr(target, name, os.getxattr(source, name))


class _Copy:
    def __init__(self, options: CopyOptions, target: str, listener: Listener) -> None:
        self.dumps: list[tuple[str, Part]] = []
        self.is_program = False
        self._options = options
        self._target = target
        self._listener = listener
        self._faults: list[str] = []

    def _hear(self, message: str, is_fault: bool) -> None:
        if is_fault:
            self._faults.append(message)
        self._listener(message, is_fault)

    def _stop_if_damaged(self, path: str) -> None:
        if self._faults:
            raise FormatError(path, "is damaged, so no copy is made")

    def of_file(self, data: Buffer, path: str) -> Iterable[Part]:
        form, diagnostics = self._options.input_format, Diagnostics(path, self._hear)
        if form not in FLAT_FORMATS:
            if data[: len(THIN_MAGIC)] == THIN_MAGIC:
                raise FormatError(path, "is a thin archive; name its members instead")
            if data[: len(ARCHIVE_MAGIC)] == ARCHIVE_MAGIC:
                return self._of_archive(data, path)
            if data[: len(c.ELF_MAGIC)] == c.ELF_MAGIC or form:
                return self._of_elf(ElfFile(data, diagnostics))
        from binutils.elf.hex_records import text_format_of
        from binutils.rewrite.flat_input import read_flat

        form = form or text_format_of(data)
        if not form:
            raise FormatError(path, "file format not recognized" if data else "the file is empty")
        self._options = self._options.changed(output_format=self._options.output_format or form)
        return self._transform(read_flat(data[:], form, diagnostics))

    def _of_elf(self, elf: ElfFile) -> Iterable[Part]:
        options = self._options
        self.is_program = elf.header.e_type in (c.ET_EXEC, c.ET_DYN)
        has_sections = len(elf.written_sections) > 1 and elf.header.e_type != c.ET_CORE
        if elf.header.e_type == c.ET_CORE and options.dumped_sections:
            names = [name for name, _ in options.dumped_sections]
            self.dumps += contents.dumps(read_core_parts(elf, names), options)
            options = options.changed(dumped_sections=[])
            self._options = options
        if options.output_format in FLAT_FORMATS:
            if has_sections and not elf.has_corrected_sections:
                return self._transform(read_elf(elf, wants_symbols=False))
            if options.only_sections or options.removed_sections:
                raise FormatError(elf.path, "has no sound section headers to choose sections by")
            return self._transform(read_segments_only(elf))
        draft = read_elf(elf, may_keep_symbols(options)) if has_sections else None
        if draft and not self._faults:
            return self._transform(draft)
        is_whole = all(s.offset + s.file_size <= elf.image.size for s in elf.segments)
        if options.needs_sections or options.dumped_sections or not elf.segments or not is_whole:
            self._stop_if_damaged(elf.path)
            raise FormatError(elf.path, "has no sections" if is_whole else "is cut short")
        elf.diagnostics.disagree("has no usable section headers, so it is copied as it is")
        return [elf.image.data[:]]

    def _transform(self, draft: Draft) -> Iterable[Part]:
        options = self._options
        self.dumps += contents.dumps(draft, options)
        sections.select_sections(draft, options)
        if options.merge_notes:
            merge_build_notes(draft)
        if options.compression:
            contents.change_compression(draft, options.compression)
        contents.update_sections(draft, options)
        sections.change_sections(draft, options)
        contents.shuffle_bytes(draft, options)
        sections.add_sections(draft, options)
        contents.pad_sections(draft, options)
        if options.extract_symbols:
            sections.keep_only_symbols(draft)
        self._stop_if_damaged(draft.diagnostics.path)
        if options.output_format in FLAT_FORMATS:
            from binutils.rewrite.flat_output import flat_parts

            self.is_program = False
            return flat_parts(draft, options, self._target)
        sections.check_loadable(draft)
        change_symbols(draft, options)
        if options.output_format:
            convert(draft, options.output_format)
        check_range(draft)
        try:
            return elf_parts(draft)
        except struct.error as error:
            raise draft.error("an offset or a size is too big for the output's class") from error

    def _of_archive(self, data: Buffer, path: str) -> Iterable[Part]:
        from binutils.elf.archive_editor import read_archive
        from binutils.elf.archive_symbols import definitions_in
        from binutils.elf.archive_writer import NewMember, archive_parts

        if self._options.output_format in FLAT_FORMATS:
            raise FormatError(
                path, f"an archive cannot be written as {self._options.output_format}"
            )
        archive, members = read_archive(data, path, self._hear), []
        for member in archive.members:
            diagnostics = archive.diagnostics.for_part(f"{path}({member.name})")
            body = member.stored_data()
            if body.startswith(c.ELF_MAGIC):
                body = b"".join(self._of_elf(ElfFile(body, diagnostics)))
            else:
                diagnostics.disagree("file format not recognized, so it is copied as it is")
            new = NewMember(member.name, body, len(body))
            if archive.index_member and self._options.strip != "all":
                new.definitions = definitions_in(body, Diagnostics(diagnostics.path))
            if not self._options.deterministic:
                new.date, new.uid, new.gid = member.date, member.uid, member.gid
                new.mode = member.mode
            members.append(new)
        self._stop_if_damaged(path)
        self.is_program = False
        date = 0 if self._options.deterministic else int(time.time())
        return list(archive_parts(members, False, date))
