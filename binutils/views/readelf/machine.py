"""`readelf -u` and `-A`: what only some machines have. Each part is imported when needed."""

from binutils.elf.file import ElfFile
from binutils.views.output import Output


def show_unwind(elf: ElfFile, out: Output) -> None:
    pass


def unwind_json(elf: ElfFile) -> list[dict[str, object]]:
    return []


def show_arch_specific(elf: ElfFile, out: Output, wide: bool, use_dynamic: bool = False) -> None:
    pass


def arch_specific_json(elf: ElfFile) -> dict[str, object]:
    return {}
