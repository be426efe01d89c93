"""The IR as text for people to read. Nothing reads it back."""

import struct

from compiler.ir import ops
from compiler.ir.alias_classes import class_text
from compiler.ir.model import Block, Cases, Datum, Function, InlineAssembly, Module, Symbol, Value
from compiler.ir.types import F32, F64, NAMES, VOID, Passed, Signature

_FLAGS = {
    ops.VOLATILE: "volatile",
    ops.SIGNED: "signed",
    ops.NO_SIGNED_WRAP: "no_wrap",
    ops.TAIL: "tail",
    ops.EXPOSED: "exposed",
}
_FLAG_NAMES = ("VOLATILE", "SIGNED", "NO_SIGNED_WRAP", "RESTRICT", "TAIL", "EXPOSED")
OPERATION_NAMES = {
    number: name.lower()
    for name, number in vars(ops).items()
    if name.isupper() and name not in _FLAG_NAMES
}
_BINDINGS = ["local", "global", "weak", "common"]


def module_text(module: Module) -> str:
    parts = [f"assembly {text!a}\n" for text in module.assembly]
    parts += [
        f"{_BINDINGS[symbol.binding]} alias {_name(symbol)} = {_name(symbol.alias_of)}\n"
        for symbol in module.symbols
        if symbol.alias_of
    ]
    parts += map(datum_text, module.data)
    parts += map(function_text, module.functions)
    return "\n".join(parts)


def function_text(function: Function) -> str:
    return "".join(f"{line}\n" for line in FunctionText(function).lines())


def _name(symbol: Symbol | None, offset: int = 0) -> str:
    name = ascii(symbol.name)[1:-1] if symbol else "?"
    return f"@{name}{offset:+}" if offset else f"@{name}"


def datum_text(datum: Datum) -> str:
    symbol = datum.symbol
    kind = "constant" if datum.is_constant else "thread_local" if symbol.is_thread_local else "data"
    contents = [(offset, repr(bytes(data))[1:]) for offset, data in datum.pieces]
    for each in datum.references:
        minus = f" - {_name(each.minus)}" if each.minus else ""
        contents.append((each.offset, _name(each.symbol, each.addend) + minus))
    head = f"{_BINDINGS[symbol.binding]} {kind} {_name(symbol)}"
    lines = [f"{head}, size {datum.size}, align {symbol.alignment}\n"]
    return "".join(lines + [f"    {offset}: {text}\n" for offset, text in sorted(contents)])


def _passed_text(passed: Passed) -> str:
    return f"bytes[{passed.shape.size}]" if passed.shape else NAMES[passed.type]


def constant_text(value: Value) -> str:
    if value.type < F32:
        return str(value.number)
    if value.type > F64:
        return f"{NAMES[value.type]}({value.number:#x})"
    number = struct.unpack_from(
        "<f" if value.type == F32 else "<d", struct.pack("<Q", value.number)
    )
    return repr(number[0])


class FunctionText:
    """Slots are `$name`, other values `%number`, and blocks `b` and their place."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.labels = {block: f"b{number}" for number, block in enumerate(function.blocks)}
        results = [value for block in function.blocks for value in block.values if value.type]
        self.names = {value: f"%{n}" for n, value in enumerate(function.parameters + results)}
        counts: dict[str, int] = {}
        for slot in function.slots:
            name = ascii(slot.detail or "room")[1:-1]
            counts[name] = counts.get(name, 0) + 1
            self.names[slot] = f"${name}.{counts[name]}" if counts[name] > 1 else f"${name}"

    def declaration(self) -> list[str]:
        """Its head and its slots."""
        function = self.function
        symbol, signature = function.symbol, function.signature
        head = f"{_BINDINGS[symbol.binding]} function {_name(symbol)}"
        parameters = self._arguments(signature, function.parameters)
        lines = [f"{head}({parameters}) -> {_passed_text(signature.result)}"]
        for slot in function.slots:
            lines.append(f"    {self.names[slot]} = slot {slot.number}, align {slot.alignment}")
        return lines

    def block_head(self, block: Block) -> str:
        return f"{self.labels[block]}:" + f" {_name(block.symbol)}" * bool(block.symbol)

    def lines(self) -> list[str]:
        lines = self.declaration()
        for block in self.function.blocks:
            lines.append(self.block_head(block))
            sources = [self.labels.get(each, "?") for each in block.predecessors]
            targets = [self.labels.get(each, "?") for each in block.successors]
            lines += [f"    {self.line(value, sources, targets)}" for value in block.values]
        return lines

    def operand(self, value: Value) -> str:
        if value.op == ops.CONSTANT:
            return constant_text(value)
        if value.op == ops.GLOBAL:
            return _name(value.symbol, value.number)
        return "undefined" if value.op == ops.UNDEFINED else self.names.get(value, "%?")

    def line(self, value: Value, sources: list[str], targets: list[str]) -> str:
        place = f"  ; line {value.position.line}" if value.position else ""
        return self.instruction(value, sources, targets) + place

    def instruction(self, value: Value, sources: list[str], targets: list[str]) -> str:
        words = [f"{self.names[value]} = {NAMES[value.type]}"] if value.type else []
        words.append(OPERATION_NAMES[value.op])
        words += [name for flag, name in _FLAGS.items() if value.flags & flag]
        if value.memory_type not in (VOID, value.type):
            words.append(NAMES[value.memory_type])
        words.append(", ".join(self._parts(value, sources, targets)))
        return " ".join(words).rstrip()

    def _parts(self, value: Value, sources: list[str], targets: list[str]) -> list[str]:
        op, detail = value.op, value.detail
        parts = [self.operand(operand) for operand in value.operands]
        if op == ops.PHI:
            return [f"{source}: {part}" for source, part in zip(sources, parts, strict=False)]
        if isinstance(detail, Signature):
            call = f"{parts[0]}({self._arguments(detail, value.operands[1:])})"
            return [call, f"into {parts[-1]}"] if detail.result.shape else [call]
        if isinstance(detail, Cases):
            for low, high, target in zip(detail.lows, detail.highs, detail.targets, strict=True):
                parts.append(f"{low}{f'..{high}' * (high != low)}: {targets[target]}")
            return [*parts, f"default: {targets[0]}"]
        if isinstance(detail, InlineAssembly):
            pairs = zip(detail.operands, parts, strict=False)
            return [ascii(detail.text), *(f"{each.constraint!a} {part}" for each, part in pairs)]
        return parts + targets * (op >= ops.JUMP) + _remarks(value)

    def _arguments(self, signature: Signature, values: list[Value]) -> str:
        pairs = zip(signature.parameters, values, strict=False)
        parts = [f"{_passed_text(passed)} {self.operand(value)}" for passed, value in pairs]
        if signature.is_variadic:
            parts.insert(signature.fixed_count, "...")
        return ", ".join(parts)


def _remarks(value: Value) -> list[str]:
    remarks = [_name(value.symbol)] if value.symbol else []
    if isinstance(value.detail, Passed):
        remarks.append(_passed_text(value.detail))
    if value.op == ops.BRANCH:
        return [["", "likely", "unlikely"][value.number]] if value.number else []
    if value.op in (ops.LOAD, ops.STORE):
        remarks += [f"class {class_text(value.number)}"] if value.number else []
    elif value.number or value.op == ops.PART:
        remarks.append(f"{'word' if value.op == ops.PART else 'size'} {value.number}")
    return remarks + [f"align {value.alignment}"] * bool(value.alignment)
