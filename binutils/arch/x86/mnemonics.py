"""Spells a mnemonic: its name in the syntax, a predicate, a size suffix and a branch hint."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.arch.x86 import forms, operands, scanner
from binutils.arch.x86.predicates import PREDICATES
from binutils.arch.x86.scanner import Scanner
from binutils.arch.x86.values import Values

_ATT_SUFFIXES: Final = b"?bw?l???q"
_INTEL_SUFFIXES: Final = b"?bw?d???q"
_VECTOR_SUFFIXES: Final = b"xyz"


def write_mnemonic(out: BytesWriter, fields: Scanner, values: Values) -> None:
    form = fields.form
    options = fields.options
    if fields.evex and _has_wrong_w(fields):
        _write_with_predicate(out, form.wrong_w_mnemonic, form.predicates, values)
    elif form.predicates:
        _write_with_predicate(out, form.mnemonic, form.predicates, values)
    elif form.sysv_mnemonic and not options.intel and not options.intel_mnemonics:
        out.write(form.sysv_mnemonic.encode())
    else:
        out.write(form.intel_text if options.intel else form.att_text)
    if form.suffix > forms.IMPLIED or (form.suffix and options.suffixes):
        _write_suffix(out, fields, values)
    if options.suffixes and form.flags & forms.MIRROR and not values.has_memory:
        out.write(b".s")
    if fields.hints and form.flags & forms.HINT and not options.intel:
        _write_hint(out, fields)


def _has_wrong_w(fields: Scanner) -> bool:
    found = "W1" if fields.extension & scanner.REX_W else "W0"
    return bool(fields.form.wrong_w_mnemonic) and found not in fields.form.conditions


def _write_with_predicate(out: BytesWriter, mnemonic: str, names: str, values: Values) -> None:
    name = PREDICATES[names].get(values.items[values.count - 1].number, "") if names else ""
    if name:
        values.count -= 1
    out.write(mnemonic.replace("*", name).encode())


def _write_hint(out: BytesWriter, fields: Scanner) -> None:
    if fields.hints != scanner.CS_HINT | scanner.DS_HINT:
        fields.used |= scanner.SEGMENT
        out.write(b",pn" if fields.hints == scanner.CS_HINT else b",pt")


def _write_suffix(out: BytesWriter, fields: Scanner, values: Values) -> None:
    form = fields.form
    intel = fields.options.intel
    if intel and not form.flags & forms.INTEL_SUFFIX:
        return
    if form.suffix_size == operands.VECTOR_SIZE:
        wanted = fields.options.suffixes or (values.has_memory and not fields.embedded)
        if wanted and is_length_hidden(fields):
            out.append(_VECTOR_SUFFIXES[fields.vector_size >> 5])
    elif fields.options.suffixes or _is_suffix_wanted(fields, values):
        size = fields.size(form.suffix_size)
        if form.suffix_size == 2:  # GNU looks at REX.W before it settles on "w".
            fields.used |= scanner.REX_W
        letter = (_INTEL_SUFFIXES if intel else _ATT_SUFFIXES)[size]
        out.append(ord("s") if size == 2 and form.extension == "x87" and not intel else letter)


def _is_suffix_wanted(fields: Scanner, values: Values) -> bool:
    form = fields.form
    if form.suffix == forms.NEEDED:
        return values.has_memory and (fields.long_mode or form.suffix_size != operands.AT_LEAST_32)
    if form.suffix != forms.UNUSUAL:
        return form.suffix == forms.ALWAYS
    if form.suffix_size == operands.ADDRESS_SIZE:
        return fields.seen & scanner.ADDRESS != 0
    if not fields.seen or (form.has_modrm and not values.has_memory and not values.branch_size):
        return False
    if form.suffix_size == operands.PREFIXED_SIZE:
        return fields.seen & scanner.DATA != 0
    if fields.extension & scanner.REX_W:
        return form.suffix_size == operands.OPERAND_SIZE
    if form.suffix_size == operands.BRANCH_SIZE and fields.long_mode and fields.options.intel64:
        return False
    return fields.seen & scanner.DATA != 0


def is_length_hidden(fields: Scanner) -> bool:
    """Whether the registers before it leave the length of a vector in memory open."""
    for spec in fields.form.operands:
        if spec.place in (operands.IN_RM, operands.IN_RM_MEMORY):
            break
        if spec.size == operands.VECTOR_SIZE:
            return False
        if spec.size == operands.HALF_VECTOR and fields.vector_size == 64:
            return False
    return True
