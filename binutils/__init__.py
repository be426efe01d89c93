"""Read, compare, assemble, link and run ELF files. docs/api.md describes the public names."""

__version__ = "0.4.0"

# Every command imports this module first, so a name's module is loaded only when it is used.
_HOMES = {
    "api.assembling": "assemble assemble_bytes cross_check",
    "api.linking": "LinkResult link_files",
    "api.reading": "disassemble disassemble_bytes open_archive open_elf relocation_name",
    "api.running": "RunResult run_program",
    "api.small_tools": "copy_object find_strings section_sizes strip_file",
    "arch.instruction": "Instruction",
    "asm.cross_check.report": "CrossCheck",
    "asm.errors": "AssemblyError Message",
    "diagnostics": "BinutilsError FormatError UsageError",
    "dwarf.call_frames": "CallFrame call_frames",
    "dwarf.entries": "Entry",
    "dwarf.info": "DebugInfo find_debug_info",
    "dwarf.line_tables": "LineRow LineTable",
    "dwarf.locating": "Locator SourceLocation",
    "dwarf.units": "Unit",
    "elf.archive": "Archive Member",
    "elf.archive_editor": "ArchiveEditor write_archive",
    "elf.archive_extraction": "extract_member",
    "elf.core": "Core read_core",
    "elf.file": "ElfFile",
    "elf.headers": "Section Segment",
    "elf.opening": "open_file",
    "elf.relocations": "Relocation",
    "elf.symbols": "Symbol",
    "forensics.diff.comparison": "Comparison",
    "forensics.diff.paths": "compare",
    "forensics.executor": "Executor",
    "forensics.hardening": "Hardening",
    "forensics.scan.byte_map": "ByteRange map_bytes",
    "forensics.scan.files": "scan_file",
    "forensics.scan.record": "Finding Scan ScanError",
    "forensics.scan.trees": "scan_paths",
    "link.report": "LinkError",
    "run.settings": "LoadError",
    "views.size": "Sizes",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from binutils.api.assembling import assemble as assemble
    from binutils.api.assembling import assemble_bytes as assemble_bytes
    from binutils.api.assembling import cross_check as cross_check
    from binutils.api.linking import LinkResult as LinkResult
    from binutils.api.linking import link_files as link_files
    from binutils.api.reading import disassemble as disassemble
    from binutils.api.reading import disassemble_bytes as disassemble_bytes
    from binutils.api.reading import open_archive as open_archive
    from binutils.api.reading import open_elf as open_elf
    from binutils.api.reading import relocation_name as relocation_name
    from binutils.api.running import RunResult as RunResult
    from binutils.api.running import run_program as run_program
    from binutils.api.small_tools import copy_object as copy_object
    from binutils.api.small_tools import find_strings as find_strings
    from binutils.api.small_tools import section_sizes as section_sizes
    from binutils.api.small_tools import strip_file as strip_file
    from binutils.arch.instruction import Instruction as Instruction
    from binutils.asm.cross_check.report import CrossCheck as CrossCheck
    from binutils.asm.errors import AssemblyError as AssemblyError
    from binutils.asm.errors import Message as Message
    from binutils.diagnostics import BinutilsError as BinutilsError
    from binutils.diagnostics import FormatError as FormatError
    from binutils.diagnostics import UsageError as UsageError
    from binutils.dwarf.call_frames import CallFrame as CallFrame
    from binutils.dwarf.call_frames import call_frames as call_frames
    from binutils.dwarf.entries import Entry as Entry
    from binutils.dwarf.info import DebugInfo as DebugInfo
    from binutils.dwarf.info import find_debug_info as find_debug_info
    from binutils.dwarf.line_tables import LineRow as LineRow
    from binutils.dwarf.line_tables import LineTable as LineTable
    from binutils.dwarf.locating import Locator as Locator
    from binutils.dwarf.locating import SourceLocation as SourceLocation
    from binutils.dwarf.units import Unit as Unit
    from binutils.elf.archive import Archive as Archive
    from binutils.elf.archive import Member as Member
    from binutils.elf.archive_editor import ArchiveEditor as ArchiveEditor
    from binutils.elf.archive_editor import write_archive as write_archive
    from binutils.elf.archive_extraction import extract_member as extract_member
    from binutils.elf.core import Core as Core
    from binutils.elf.core import read_core as read_core
    from binutils.elf.file import ElfFile as ElfFile
    from binutils.elf.headers import Section as Section
    from binutils.elf.headers import Segment as Segment
    from binutils.elf.opening import open_file as open_file
    from binutils.elf.relocations import Relocation as Relocation
    from binutils.elf.symbols import Symbol as Symbol
    from binutils.forensics.diff.comparison import Comparison as Comparison
    from binutils.forensics.diff.paths import compare as compare
    from binutils.forensics.executor import Executor as Executor
    from binutils.forensics.hardening import Hardening as Hardening
    from binutils.forensics.scan.byte_map import ByteRange as ByteRange
    from binutils.forensics.scan.byte_map import map_bytes as map_bytes
    from binutils.forensics.scan.files import scan_file as scan_file
    from binutils.forensics.scan.record import Finding as Finding
    from binutils.forensics.scan.record import Scan as Scan
    from binutils.forensics.scan.record import ScanError as ScanError
    from binutils.forensics.scan.trees import scan_paths as scan_paths
    from binutils.link.report import LinkError as LinkError
    from binutils.run.settings import LoadError as LoadError
    from binutils.views.size import Sizes as Sizes
else:
    __all__ = sorted(" ".join(_HOMES.values()).split())

    def __getattr__(name):
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"binutils.{module}"), name)
        raise AttributeError(f"module 'binutils' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
