"""`-wf`: the records of `.eh_frame` and `.debug_frame`, and their instructions."""

from collections.abc import Callable, Iterator
from functools import partial

from librt.strings import BytesWriter

from binutils.dwarf.call_frames import frame_table, sound_records
from binutils.dwarf.frame_instructions import Instruction, InstructionReader
from binutils.dwarf.frame_records import Common, FrameTable, Record
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.registers import register_names
from binutils.dwarf.sections import DebugSection
from binutils.elf.constants import EM_AARCH64
from binutils.text import encode
from binutils.views.dwarf.dump import Dump, json_text, shown
from binutils.views.dwarf.frame_lines import write_heading, write_steps

# What follows an instruction's name, by its effect.
_LAYOUTS = {
    "advance": ": {value} to ",
    "go": ": ",
    "offset": ": {register} at cfa{value:+}",
    "val_offset": ": {register} is cfa{value:+}",
    "register": ": {register} in {other}",
    "cfa": ": {register} ofs {value}",
    "cfa_expression": " ({other})",
    **dict.fromkeys(("expression", "val_expression"), ": {register} ({other})"),
    **dict.fromkeys(("cfa_offset", "arguments"), ": {value}"),
    **dict.fromkeys(("restore", "undefined", "same_value", "cfa_register"), ": {register}"),
}


def show_records(
    dump: Dump,
    section: DebugSection,
    table: FrameTable,
    body: Callable[[BytesWriter, Record, Common], None],
) -> None:
    """`body` goes on from the record's heading, which has no newline yet."""
    dump.heading(section)
    for record in sound_records(section, table):
        if record.common is None:
            dump.out.line(f"\n{record.offset:08x} ZERO terminator\n")
            continue
        out = BytesWriter()
        write_heading(out, record, record.common)
        try:
            body(out, record, record.common)
        except DwarfError as error:
            section.warn("call frame entry", record.offset, error)
        dump.out.write_bytes(out.getvalue() + b"\n")
    dump.out.line()


def numbered_register(machine: int, register: int) -> str:
    name = register_names(machine).get(register)
    return f"r{register} ({name})" if name else f"r{register}"


def as_int(value: int) -> int:
    """GNU shows the frame's offset in 32 bits."""
    return (value + (1 << 31)) % (1 << 32) - (1 << 31)


def _common_fields(common: Common) -> Iterator[str]:
    rows: list[tuple[str, object]] = [("Version", common.version)]
    rows.append(("Augmentation", f'"{shown(common.augmentation)}"'))
    if common.version >= 4:
        rows += [("Pointer Size", common.address_size), ("Segment Size", common.segment_size)]
    rows.append(("Code alignment factor", common.code_factor))
    rows.append(("Data alignment factor", common.data_factor))
    rows.append(("Return address column", common.return_register))
    yield from (f"\n  {name + ':':<23}{value}" for name, value in rows)
    if not common.data:
        yield "\n"


def _spell(dump: Dump, step: Instruction, common: Common) -> bytes:
    machine, value, other = dump.elf.machine, step.value, ""
    if step.effect == "register":
        other = numbered_register(machine, value)
    elif step.effect.endswith("expression"):
        other = dump.expressions.text(step.block, common.address_size)
    elif step.effect.startswith("cfa"):
        value = as_int(value)
    register, layout = numbered_register(machine, step.register), _LAYOUTS.get(step.effect, "")
    operands = layout.format(register=register, value=value, other=other)
    return encode(f"\n  {_name(machine, step)}{operands}")


def _name(machine: int, step: Instruction) -> str:
    """AArch64 uses SPARC's opcode to say that the return address is signed, or no longer."""
    is_signing = machine == EM_AARCH64 and step.name == "GNU_window_save"
    return "DW_CFA_AARCH64_negate_ra_state" if is_signing else f"DW_CFA_{step.name}"


def show(dump: Dump, section: DebugSection) -> None:
    table = frame_table(section)
    instructions = InstructionReader(table)
    known: dict[Instruction, bytes] = {}
    spell = partial(_spell, dump)

    def body(out: BytesWriter, record: Record, common: Common) -> None:
        if record.code is None:
            out.write(encode("".join(_common_fields(common))))
        if record.data:
            out.write(f"\n  Augmentation data:     {record.data.hex(' ')}".encode())
        write_steps(out, record, common, instructions.read(record, common), known, spell)

    show_records(dump, section, table, body)


def describe_records(
    section: DebugSection,
    table: FrameTable,
    name: str,
    body: Callable[[Record, Common], Iterator[object]],
) -> dict[str, object]:
    """Each record lists under `name` what `body` gives."""
    from binutils.views.json_output import Rows

    def described(record: Record, common: Common) -> dict[str, object]:
        found: list[object] = []
        try:
            found.extend(body(record, common))
        except DwarfError as error:
            section.warn("call frame entry", record.offset, error)
        fields = {"offset": record.offset, "size": record.end - record.offset}
        return {**fields, **_describe_kind(record, common), "data": record.data.hex(), name: found}

    records = sound_records(section, table)
    return {"records": Rows(described(it, it.common) for it in records if it.common)}


def _describe_kind(record: Record, common: Common) -> dict[str, object]:
    if record.code:
        start, size = record.code
        return {"kind": "FDE", "cie": record.common_offset, "start": start, "end": start + size}
    return {
        "kind": "CIE",
        "version": common.version,
        "augmentation": json_text(common.augmentation),
        "code_factor": common.code_factor,
        "data_factor": common.data_factor,
        "return_register": common.return_register,
    }


def describe_operands(step: Instruction) -> dict[str, object]:
    layout = _LAYOUTS.get(step.effect, "")
    fields: dict[str, object] = {"register": step.register} if "{register}" in layout else {}
    if step.effect.endswith("expression"):
        fields["expression"] = step.block.hex()
    elif layout.removeprefix(": {register}"):
        fields["value"] = step.value
    return fields


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    table = frame_table(section)
    instructions = InstructionReader(table)

    def body(record: Record, common: Common) -> Iterator[object]:
        for step in instructions.read(record, common):
            yield {"name": _name(dump.elf.machine, step), **describe_operands(step)}

    return describe_records(section, table, "instructions", body)
