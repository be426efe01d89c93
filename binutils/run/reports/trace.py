"""A line for each instruction and each system call."""

from typing import TYPE_CHECKING, Final

from binutils.run.linux import files
from binutils.run.linux.errors import Failure
from binutils.run.linux.signals import SIGPIPE, signal_name
from binutils.run.linux.table import Call
from binutils.run.settings import Ended

if TYPE_CHECKING:
    from binutils.run.process import Process

_LINES_AT_ONCE: Final = 512
_BYTES_SHOWN: Final = 48
_MAP_FLAGS: Final = {"MAP_SHARED": 1, "MAP_PRIVATE": 2, "MAP_FIXED": 0x10, "MAP_ANONYMOUS": 0x20}
_MAP_FLAGS.update(MAP_DENYWRITE=0x800, MAP_NORESERVE=0x4000, MAP_STACK=0x2_0000)
_PROT_FLAGS: Final = {"PROT_READ": 1, "PROT_WRITE": 2, "PROT_EXEC": 4}
_OPEN_FLAGS: Final = {name: bit for name, bit in vars(files).items() if name.startswith("O_")}
_ESCAPES: Final = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 256))}
_ESCAPES.update({9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 92: "\\\\"})


def _flags(value: int, bits: dict[str, int], none: str = "") -> list[str]:
    names = [name for name, bit in bits.items() if value & bit]
    rest = value & ~sum(bits.values())
    return names + [hex(rest)] * (rest != 0) or [none] * bool(none)


def _quote(data: bytes, is_cut: bool = False) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"' + "..." * is_cut


class Tracer:
    def __init__(self, process: "Process") -> None:
        self._process = process
        self._lines: list[str] = []
        self._known: dict[int, str] = {}
        if process.settings.traces_instructions:
            from binutils.run.reports.code import Code

            self._code = Code(process)
            process.cpu.watch(self._instruction)

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        try:
            if lines:
                self._process.settings.report("".join(lines))
        except BrokenPipeError:
            raise Ended(signal=SIGPIPE) from None

    def forget_code(self) -> None:
        self._known.clear()

    def _instruction(self, address: int, size: int) -> None:
        self._lines.append(self._known.get(address) or self._describe(address))
        if len(self._lines) >= _LINES_AT_ONCE:
            self.flush()

    def _describe(self, address: int) -> str:
        code, memory = self._code, self._process.memory
        instruction = code.instruction(address)
        text = code.text(instruction) if instruction else ""
        line = f"{address:{memory.machine.bits // 8 + 4}x}  {code.name(address):<27} {text}\n"
        area = memory.area_at(address)
        if area and "w" not in area.permissions:
            self._known[address] = line
        return line

    def system_call(
        self, name: str, call: Call | None, values: list[int], outcome: int | Failure | None
    ) -> None:
        """Without an outcome, the call did not return."""
        shown = ["..."]
        if call:
            returned = outcome if isinstance(outcome, int) else None
            sizes = [
                returned if kind == "B" else size
                for kind, size in zip(call.parameters, [*values[1:], 0], strict=False)
            ]
            shown = list(map(self._argument, call.parameters, values, sizes))
        if isinstance(outcome, int):
            result = hex(outcome) if call and call.result == "p" else str(outcome)
        else:
            result = f"-1 {outcome.name}" if outcome else "?"
        self._lines.append(f"{name}({', '.join(shown)}) = {result}\n")
        self.flush()

    def _argument(self, kind: str, value: int, size: int | None) -> str:
        if kind in "sbB" and size is not None:
            try:
                if kind == "s":
                    return _quote(self._process.memory.read_string(value))
                return _quote(
                    self._process.memory.read(value, min(size, _BYTES_SHOWN)), size > _BYTES_SHOWN
                )
            except Failure:
                pass
        if kind in "psbB":
            return hex(value) if value else "NULL"
        if kind == "o":
            return "|".join(["O_RDONLY"] * (value & 3 == 0) + _flags(value, _OPEN_FLAGS))
        if kind in "PM":
            bits, none = (_PROT_FLAGS, "PROT_NONE") if kind == "P" else (_MAP_FLAGS, "0")
            return "|".join(_flags(value, bits, none))
        if kind == "d" and value == files.AT_FDCWD:
            return "AT_FDCWD"
        return signal_name(value) if kind == "g" else f"{value:04o}" if kind == "m" else str(value)
