"""What `execve` does: map the program, choose its loader, and set the registers."""

import posixpath
from typing import TYPE_CHECKING

from binutils.diagnostics import FormatError
from binutils.elf.file import ElfFile
from binutils.run.loader.modules import Module
from binutils.run.loader.stack import fill_stack, map_stack
from binutils.run.settings import LoadError

if TYPE_CHECKING:
    from binutils.run.loader.libraries import Finder
    from binutils.run.process import Process


def start_program(process: "Process", program: Module) -> None:
    cpu, elf = process.cpu, program.elf
    program.map(process.memory, process.machine.pie_base)
    process.modules.add(program)
    _check_entry(program)
    process.heap_start = process.heap_end = program.end
    top = map_stack(process, program)
    if elf.interpreter is None:
        cpu.set(cpu.sp_register, fill_stack(process, top, program, 0))
        cpu.set(cpu.pc_register, program.entry)
        return
    from binutils.run.loader.libraries import Finder

    finder = Finder(elf, process.machine, process.settings)
    if found := _foreign_interpreter(elf, elf.interpreter, finder, process):
        _serve_libraries(process, finder.closure(found))
        interpreter = Module(found)
        interpreter.map(process.memory)
        process.modules.add(interpreter)
        cpu.set(cpu.sp_register, fill_stack(process, top, program, interpreter.bias))
        cpu.set(cpu.pc_register, interpreter.entry)
        return
    from binutils.run.loader.dynamic import DynamicLoader

    loader = DynamicLoader(process, finder, program)
    cpu.set(cpu.sp_register, fill_stack(process, top, program, loader.base))
    loader.start()


def _check_entry(program: Module) -> None:
    entry = program.elf.header.e_entry
    if not program.elf.is_program and (entry == 0 or program.elf.needed_libraries):
        raise FormatError(program.path, "is a shared library, not a program")
    if not any(0 <= entry - segment.address < segment.memory_size for segment in program.loads):
        raise FormatError(program.path, f"its entry point {entry:#x} lies in no segment")


def _foreign_interpreter(
    elf: ElfFile, path: str, finder: "Finder", process: "Process"
) -> ElfFile | None:
    """None if we are to be the loader: for pycc's runtime, and for programs without a libc."""
    if posixpath.basename(path) == process.settings.runtime.name:
        return None
    found = finder.interpreter(path)
    if found is None and any(name.startswith("libc.") for name in elf.needed_libraries):
        raise LoadError(
            f"{elf.path}: cannot find its interpreter {path} for {process.machine.name}; "
            "name a folder that holds it with --sysroot, or link with -static"
        )
    return found


def _serve_libraries(process: "Process", libraries: dict[str, ElfFile]) -> None:
    """Show copies where interpreters look by default, so that no folder need be opened to it."""
    folders = f"/lib/{process.machine.triplet}", "/lib", "/lib64"
    for name, elf in libraries.items():
        Module(elf)  # A damaged one gets our message, not a fault in the interpreter.
        for path in [name] if "/" in name else [f"{folder}/{name}" for folder in folders]:
            process.host_paths[process.tree.serve(path, bytes(elf.image.data))] = elf.path
