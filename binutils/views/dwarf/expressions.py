"""Location expressions as GNU spells them, for entries, location lists and call frames."""

from binutils.dwarf.expressions import NAMES, operations
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.registers import register_names
from binutils.elf.file import ElfFile
from binutils.views.dwarf.dump import number

_REGISTERS, _BASED = range(0x50, 0x70), range(0x70, 0x90)
_FRAME_BASED, _FIRST_USER_CODE = 0x91, 0xE0
_DEEPEST = 32
# What follows a name, less any GNU_ in it. A letter spells an operand: `d` in decimal, `x` in
# hexadecimal, `n` with 0x, `r` as a register, `u` as an offset in the unit, `t` likewise unless
# it is zero, `b` as a block and `e` as an expression. Others have ": d" for each operand.
_LAYOUTS = {
    "addr": (": {}", "x"),
    "regx": (": {}", "r"),
    "bregx": (": {} {}", "rd"),
    "call2": (": <{}>", "u"),
    "call4": (": <{}>", "u"),
    "call_ref": (": <{}>", "n"),
    "variable_value": (": <{}>", "n"),
    "parameter_ref": (": <{}>", "u"),
    "bit_piece": (": size: {} offset: {} ", "dd"),
    "implicit_value": (" {}", "b"),
    "implicit_pointer": (": <{}> {}", "nd"),
    "entry_value": (": ({})", "e"),
    "const_type": (": <{}>  {}", "ub"),
    "regval_type": (": {} <{}>", "ru"),
    "deref_type": (": {} <{}>", "du"),
    "xderef_type": (": {} <{}>", "du"),
    "convert": (" <{}>", "t"),
    "reinterpret": (" <{}>", "t"),
    "push_tls_address": (" or DW_OP_HP_unknown", ""),
    **dict.fromkeys(("addrx", "constx", "addr_index", "const_index"), (" <{}>", "n")),
}
_OCTETS = [f"{byte:x} " for byte in range(256)]


def block_text(block: bytes) -> str:
    return f"{len(block)} byte block: " + "".join([_OCTETS[byte] for byte in block])


class ExpressionText:
    """After `text`, two flags say what that expression leaned on."""

    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._registers = register_names(elf.machine)
        self._layouts: dict[int, tuple[str, str]] = {}
        self._known: dict[tuple[bytes, int, int], tuple[str, bool]] = {}
        self.uses_frame_base = False
        self.uses_unit = False

    def text(
        self, code: bytes, address_size: int, reference_size: int = 4, unit_offset: int = 0
    ) -> str:
        """The operations, with no brackets around them."""
        key = (code, address_size, reference_size)
        self.uses_frame_base = self.uses_unit = False
        if known := self._known.get(key):
            text, self.uses_frame_base = known
            return text
        text = self._spell(code, (address_size, reference_size), unit_offset, 0)
        if not self.uses_unit:
            if len(self._known) > 1 << 16:
                self._known.clear()
            self._known[key] = text, self.uses_frame_base
        return text

    def _spell(self, code: bytes, sizes: tuple[int, int], unit: int, depth: int) -> str:
        words = []
        try:
            if depth > _DEEPEST:
                raise DwarfError(f"is nested more than {_DEEPEST} deep")
            for operation, operands in operations(Reader(code, self._elf.big_endian), *sizes):
                self.uses_frame_base |= operation == _FRAME_BASED
                layout, letters = self._layouts.get(operation) or self._plan(operation, operands)
                if operands:
                    pairs = zip(letters, operands, strict=True)
                    layout = layout.format(*[self._operand(*p, sizes, unit, depth) for p in pairs])
                words.append(layout)
        except DwarfError as error:
            self._elf.image.warn(f"a location expression {error}")
            words.append("<corrupt>")
        return "; ".join(words)

    def _plan(self, operation: int, operands: list[int | bytes]) -> tuple[str, str]:
        name = NAMES.get(operation)
        if name is None:
            origin = "Unknown" if operation < _FIRST_USER_CODE else "User defined"
            plan = f"({origin} location op {number(operation)})", ""
        elif name == "DW_OP_GNU_encoded_addr":
            plan = name + ": fmt:{:0>2} addr:{:0>" + str(self._elf.bits // 4) + "}", "xx"
        else:
            plain = (": {}" * len(operands), "d" * len(operands))
            layout, letters = _LAYOUTS.get(name[6:].removeprefix("GNU_"), plain)
            if operation in _REGISTERS or operation in _BASED:
                name += f" ({self.register((operation - _REGISTERS.start) % 32)})"
            plan = name + layout, letters
        self._layouts[operation] = plan
        return plan

    def register(self, register: int) -> str:
        return self._registers.get(register) or f"r{register}"

    def _operand(
        self, letter: str, value: int | bytes, sizes: tuple[int, int], unit: int, depth: int
    ) -> str:
        if isinstance(value, bytes):
            return (
                self._spell(value, sizes, unit, depth + 1) if letter == "e" else block_text(value)
            )
        if letter == "d":
            return str(value)
        if letter == "x":
            return f"{value % (1 << 64):x}"
        if letter == "r":
            return f"{value} ({self.register(value)})"
        if letter == "u" or (letter == "t" and value):
            self.uses_unit = True
            value += unit
        return number(value)
