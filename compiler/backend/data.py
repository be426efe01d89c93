"""Writing all of a module but its instructions: sections, symbols and data."""

import re
import struct

from compiler.backend.machine import MachineFunction
from compiler.backend.names import name_of, quoted, with_offset
from compiler.backend.writer import Writer
from compiler.ir.model import COMMON, GLOBAL, LOCAL, WEAK, Datum, Module, Reference, Symbol
from compiler.target import RV32

NO_PRIORITY = 65536
NUMBERS = {1: (".byte", "B"), 2: (".short", "H"), 4: (".long", "i"), 8: (".quad", "q")}
NUMBERS_A_LINE = 16
CHARACTERS_A_LINE = 72
LARGEST_IN_NUMBERS = 1 << 16  # A string is far quicker to write and to assemble.
ZERO_RUN = bytes(32)
TEXT = bytes(range(32, 127)) + b"\t\n\r\0"
SECTION_TYPES = {
    ".bss": "nobits",
    ".sbss": "nobits",
    ".tbss": "nobits",
    ".noinit": "nobits",
    ".note": "note",
    ".init_array": "init_array",
    ".fini_array": "fini_array",
    ".preinit_array": "preinit_array",
}


def is_zero(datum: Datum) -> bool:
    return not datum.references and not any(data.strip(b"\0") for _, data in datum.pieces)


def is_one_string(datum: Datum) -> bool:
    """The linker cuts a mergeable section at each zero."""
    if datum.string_unit != 1 or datum.symbol.alignment > 1 or len(datum.pieces) > 1:
        return False
    offset, data = datum.pieces[0] if datum.pieces else (0, b"")
    return offset == 0 and data[: datum.size].ljust(datum.size, b"\0").find(0) == datum.size - 1


class ModuleWriter:
    def __init__(self, module: Module, writer: Writer) -> None:
        self.module = module
        self.writer = writer
        self.options = writer.options
        self.word = writer.options.target.word
        self.lines = writer.lines
        self.section = ""
        self.addressed: set[str] = set()  # The functions that need a landing pad.
        if writer.landing_pad:
            from compiler.backend.indirect import addressed_names

            self.addressed = addressed_names(module)
        # All that shares a named section must agree on its flags.
        self.named_flags = {function.symbol.section: "ax" for function in module.functions}
        for datum in module.data:
            if datum.symbol.section:
                flags = self.named_flags.get(datum.symbol.section, "")
                self.named_flags[datum.symbol.section] = max(flags, self.flags_of(datum))

    def start(self) -> None:
        path = self.module.path.replace("\\", "/").rpartition("/")[2]
        self.lines.append(f"\t.file\t{quoted(path.encode('utf-8', 'surrogateescape'))}")
        if not self.options.unwind_tables:  # They then take no memory, but still serve a debugger.
            self.lines.append("\t.cfi_sections\t.debug_frame")
        self.writer.start()
        for text in self.module.assembly:
            self.lines += ["#APP", "\t" + text, "#NO_APP"]

    def finish(self, constants: dict[bytes, str]) -> None:
        module = self.module
        for datum in module.data:
            self.write_datum(datum)
        for data, label in constants.items():
            section = ".srodata" if self.is_small(len(data)) else ".rodata"
            self.enter(f"{section}.cst{len(data)}", "aM", len(data))
            self.align(len(data))
            self.lines.append(f"{label}:")
            self.write_numbers(data, min(len(data), 8))
        self.write_hooks(".init_array", module.constructors)
        self.write_hooks(".fini_array", module.destructors)
        for symbol in module.symbols:
            if symbol.alias_of is not None:
                self.declare(symbol)
                self.lines.append(f"\t.set\t{name_of(symbol)}, {name_of(symbol.alias_of)}")
            elif not symbol.is_defined and (
                symbol.binding == WEAK or symbol.visibility != "default"
            ):
                self.declare(symbol)
        self.lines.append('\n\t.section\t.note.GNU-stack,"",@progbits')
        self.writer.finish()

    def enter(self, name: str, flags: str, unit: int = 0) -> None:
        self.lines.append("")
        if name == self.section:
            return
        self.section = name
        if name in (".text", ".data", ".bss"):
            self.lines.append(f"\t{name}")
            return
        type = SECTION_TYPES.get(".".join(name.split(".")[:2]), "progbits")
        if not name.replace(".", "_").isidentifier():
            name = quoted(name.encode("utf-8", "surrogateescape"))
        self.lines.append(f'\t.section\t{name},"{flags}",@{type}' + (f",{unit}" if unit else ""))

    def align(self, alignment: int) -> None:
        if alignment > 1:
            self.lines.append(f"\t.balign\t{alignment}")

    def declare(self, symbol: Symbol) -> None:
        name = name_of(symbol)
        is_ours = symbol.is_defined or symbol.alias_of is not None
        if symbol.binding == WEAK or (symbol.binding == GLOBAL and is_ours):
            self.lines.append(f"\t{'.weak' if symbol.binding == WEAK else '.globl'}\t{name}")
        if symbol.visibility != "default" and symbol.binding != LOCAL:
            self.lines.append(f"\t.{symbol.visibility}\t{name}")

    def define(self, symbol: Symbol, type: str) -> None:
        self.declare(symbol)
        if not symbol.name.startswith(".L"):
            self.lines.append(f"\t.type\t{name_of(symbol)}, @{type}")
        self.lines.append(f"{name_of(symbol)}:")

    def write_function(self, function: MachineFunction) -> None:
        symbol = function.source.symbol
        own = f".{symbol.name}" if self.options.function_sections else ""
        self.enter(symbol.section or f".text{own}", "ax")
        machine = self.writer.machine
        is_hot = self.options.optimisation == "2" and not symbol.is_cold and not symbol.section
        least = max(machine.code_alignment, self.options.function_alignment)
        self.align(max(symbol.alignment, least, machine.hot_alignment * is_hot))
        self.define(symbol, "function")
        self.writer.write_function(function, symbol.name in self.addressed)

    def end_function(self, function: MachineFunction) -> None:
        symbol = function.source.symbol
        own = f".{symbol.name}" if self.options.function_sections else ""
        self.lines.append(f"\t.size\t{name_of(symbol)}, .-{name_of(symbol)}")
        for table, blocks in function.tables:
            self.enter(f".rodata{own}", "a")
            self.align(4)
            self.lines.append(f"{table}:")
            entry = self.writer.table_entry
            self.lines += [f"\t.long\t{entry(block.label, table)}" for block in blocks]

    def write_hooks(self, section: str, hooks: list[tuple[int, Symbol]]) -> None:
        for priority, symbol in hooks:
            self.enter(section if priority >= NO_PRIORITY else f"{section}.{priority:05}", "aw")
            self.align(self.word)
            self.write_reference(Reference(0, symbol, 0))

    def flags_of(self, datum: Datum) -> str:
        if datum.symbol.is_thread_local:
            return "awT"
        is_relocated = self.options.pic and any(not each.minus for each in datum.references)
        return "a" if datum.is_constant and not is_relocated else "aw"

    def is_small(self, size: int) -> bool:
        """RISC-V's linker gathers such data around gp, where one instruction reaches it."""
        options = self.options
        is_fixed = options.target.name == RV32 and not options.pic
        return is_fixed and 0 < size <= options.small_data_limit

    def enter_for(self, datum: Datum) -> None:
        symbol, flags = datum.symbol, self.flags_of(datum)
        if symbol.section:
            self.enter(symbol.section, self.named_flags[symbol.section])
            return
        if is_one_string(datum):
            self.enter(".rodata.str1.1", "aMS", 1)
            return
        if symbol.is_thread_local:
            name = ".tbss" if is_zero(datum) else ".tdata"
        elif datum.is_constant:
            name = ".rodata" if flags == "a" else ".data.rel.ro"
        else:
            name = ".bss" if is_zero(datum) else ".data"
        if not symbol.is_thread_local and self.is_small(datum.size):
            name = ".s" + name[1:]
        self.enter(f"{name}.{symbol.name}" if self.options.data_sections else name, flags)

    def write_datum(self, datum: Datum) -> None:
        symbol, name = datum.symbol, name_of(datum.symbol)
        if symbol.binding == COMMON:
            self.declare(symbol)
            self.lines.append(f"\t.comm\t{name}, {datum.size}, {symbol.alignment}")
            return
        self.enter_for(datum)
        self.align(symbol.alignment)
        self.define(symbol, "object")
        self.write_contents(datum)
        if not symbol.name.startswith(".L"):
            self.lines.append(f"\t.size\t{name}, {datum.size}")

    def write_contents(self, datum: Datum) -> None:
        """Bytes gather into runs, which end at a reference or a long gap."""
        unit = datum.string_unit or min(datum.symbol.alignment, 4)
        items: list[tuple[int, bytes | Reference]] = [*datum.pieces]
        items += [(reference.offset, reference) for reference in datum.references]
        items.sort(key=lambda item: item[0])
        run, start = bytearray(), 0
        for offset, item in [*items, (datum.size, b"")]:
            gap = offset - start - len(run)
            if gap >= len(ZERO_RUN):
                self.write_run(bytes(run), unit)
                self.lines.append(f"\t.zero\t{gap}")
                run, start = bytearray(), offset
            elif gap > 0:
                run += bytes(gap)
            if isinstance(item, Reference):  # It may lie within a piece.
                size = item.size or self.word
                self.write_run(bytes(run[: offset - start]), unit)
                self.write_reference(item)
                del run[: offset - start + size]
                start = offset + size
            else:
                run += item[max(start + len(run) - offset, 0) :]
        self.write_run(bytes(run), unit)

    def write_reference(self, reference: Reference) -> None:
        text = name_of(reference.symbol)
        if reference.minus is not None:
            text += f"-{name_of(reference.minus)}"
        directive = NUMBERS[reference.size or self.word][0]
        self.lines.append(f"\t{directive}\t{with_offset(text, reference.addend)}")

    def write_run(self, data: bytes, unit: int) -> None:
        for part in re.split(rb"(\0{32,})", data) if ZERO_RUN in data else [data]:
            letters = len(part) - part.count(0)
            if not letters:
                self.lines += [f"\t.zero\t{len(part)}"] if part else []
            elif len(part) > LARGEST_IN_NUMBERS:
                self.write_string(part, 1024)
            elif not part.translate(None, TEXT) and (unit == 1 or 2 * letters > len(part)):
                self.write_string(part, CHARACTERS_A_LINE)
            else:
                self.write_numbers(part, 1 if len(part) % unit else unit)

    def write_string(self, data: bytes, width: int) -> None:
        for start in range(0, len(data), width):
            line = data[start : start + width]
            if line.endswith(b"\0"):
                self.lines.append(f"\t.string\t{quoted(line[:-1])}")
            else:
                self.lines.append(f"\t.ascii\t{quoted(line)}")

    def write_numbers(self, data: bytes, unit: int) -> None:
        directive, code = NUMBERS[unit]
        numbers = list(map(str, struct.unpack(f"<{len(data) // unit}{code}", data)))
        count = NUMBERS_A_LINE if unit < 4 else NUMBERS_A_LINE // 2
        for start in range(0, len(numbers), count):
            self.lines.append(f"\t{directive}\t{', '.join(numbers[start : start + count])}")
