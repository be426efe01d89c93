"""One run of the assembler, step by step."""

from collections.abc import Iterable
from importlib import import_module

from binutils.asm import binding, contents
from binutils.asm.actions import Observer
from binutils.asm.arithmetic import wrap
from binutils.asm.assembler import Assembler
from binutils.asm.errors import AssemblyError, LimitError, Message
from binutils.asm.evaluation import FLAT, LAID_OUT, Evaluator
from binutils.asm.layout import Layout
from binutils.asm.model import Expr
from binutils.asm.object_file import ObjectFile
from binutils.asm.options import Options
from binutils.asm.places import Places
from binutils.asm.reader import Reader
from binutils.asm.symbols import SymbolTable
from binutils.elf import constants as c
from binutils.elf.writer import Part


def prepare(options: Options) -> Assembler:
    """An assembler for these options. Add observers to it, then call `assemble`."""
    asm = Assembler(options)
    asm.target = import_module(f"binutils.asm.{options.machine}.target").create(asm)
    asm.reader = Reader(asm)
    return asm


def assemble(asm: Assembler, sources: Iterable[tuple[str, str]]) -> list[Part]:
    """From (name, text) pairs to the parts of an object or of flat code. Raises AssemblyError."""
    output: list[Part] = []
    try:
        _start(asm)
        for name, text in sources:
            asm.reader.read(name, text)
        _end_input(asm)
        _lay_out(asm)
        _fill_in(asm)
        if not asm.error_count:
            output = [_flat_bytes(asm)] if asm.is_flat else ObjectFile(asm).parts()
    except LimitError as error:
        asm.error_count += 1
        asm.messages.append(asm.message(True, str(error)))
    if asm.options.fatal_warnings and asm.warning_count and not asm.error_count:
        asm.error_count += 1
        asm.messages.append(Message(True, "warnings are treated as errors", asm.messages[0].file))
    if asm.error_count:
        raise AssemblyError(asm.messages)
    for observer in _observers(asm):
        observer.finished(asm)
    return output


def assemble_once(
    options: Options, sources: Iterable[tuple[str, str]], observers: Iterable[Observer] = ()
) -> tuple[bytes, list[Message]]:
    """For a process that goes on: the output and the warnings, with the model freed."""
    asm = prepare(options)
    asm.statement_observers += observers
    try:
        return b"".join(assemble(asm, sources)), asm.messages
    finally:
        _dismantle(asm)


def _dismantle(asm: Assembler) -> None:
    """Break the large cycles. Counting references frees many times as fast as the collector."""
    asm.forget()
    for section in asm.sections:
        section.subsections, section.fragments, section.contents = {}, [], bytearray()
        section.fixups, section.relocations = [], []
    asm.symbols, asm.evaluator, asm.places = SymbolTable(False), Evaluator(), Places()
    asm.reader, asm.observers, asm.statement_observers = Reader(asm), [], []


def _observers(asm: Assembler) -> list[Observer]:
    return [*dict.fromkeys(asm.observers + asm.statement_observers + asm.line_observers)]


def _start(asm: Assembler) -> None:
    for name, number in asm.options.definitions.items():
        asm.assign(name, Expr(wrap(number)), is_reassignable=True)
    text = asm.get_section(".text", c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_EXECINSTR)
    asm.get_section(".data", c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_WRITE)
    asm.get_section(".bss", c.SHT_NOBITS, c.SHF_ALLOC | c.SHF_WRITE)
    text.base = asm.options.origin or 0
    asm.switch(text)
    asm.target.start()
    if asm.options.debug:
        asm.reader.directives.debug()


def _end_input(asm: Assembler) -> None:
    if asm.options.executable_stack is not None:
        note = asm.own_section(".note.GNU-stack", c.SHT_PROGBITS)
        note.flags = c.SHF_EXECINSTR if asm.options.executable_stack else 0
    for section in asm.sections:
        section.seal()
    for observer in _observers(asm):
        asm.attempt(observer.end_of_input, asm)
    asm.attempt(asm.target.end_of_input)
    for section in asm.sections:
        if section.flags & c.SHF_MERGE and section.entry_size > 1:
            # Whole entries only, without a claim on the section's own alignment.
            alignment = section.alignment
            asm.switch(section, max(section.subsections))
            asm.align(section.entry_size & -section.entry_size)
            section.alignment = alignment
    asm.forget()  # The later steps can use the memory.
    binding.bind_undefined(asm)
    binding.settle_equates(asm, is_final=False)
    binding.apply_versions(asm)


def _lay_out(asm: Assembler) -> None:
    asm.evaluator.stage = FLAT if asm.is_flat else LAID_OUT
    layout = Layout(asm)
    layout.settle_code()
    for observer in _observers(asm):
        asm.attempt(observer.code_laid_out, asm)
    asm.attempt(asm.target.code_laid_out)
    layout.settle_rest()
    contents.check_sizes(asm)
    binding.settle_equates(asm, is_final=True)


def _fill_in(asm: Assembler) -> None:
    for section in asm.sections:
        contents.render(asm, section)
    count = len(asm.symbols.listed)
    for section in asm.sections:
        contents.apply_fixups(asm, section)
    # Of the symbols that only relocations bring in, GNU's objects have those of sections first.
    for symbol in sorted(asm.symbols.withdraw(count), key=lambda late: late.type != c.STT_SECTION):
        asm.symbols.enlist(symbol)
    if asm.explicit_relocations:
        from binutils.asm.explicit_relocations import add_explicit_relocations

        add_explicit_relocations(asm)
    asm.place = 0
    asm.attempt(asm.target.finished)


def _flat_bytes(asm: Assembler) -> bytearray:
    """The loaded sections, one after the other."""
    output, origin = bytearray(), asm.sections[0].base
    for section in asm.sections:
        if section.size and section.flags & c.SHF_ALLOC:
            output += bytes(section.base - origin - len(output)) + section.contents
    return output
