"""Spells a mnemonic: its name in the syntax, a predicate, a size suffix and a branch hint."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.arch.x86 import forms, operands, scanner
from binutils.arch.x86.scanner import Scanner
from binutils.arch.x86.values import Values

_SSE: Final = "eq lt le unord neq nlt nle ord"
_AVX: Final = (
    " eq_uq nge ngt false neq_oq ge gt true eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s"
    " eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us"
)
PREDICATES: Final = {
    "sse": dict(enumerate(_SSE.split())),
    "avx": dict(enumerate((_SSE + _AVX).split())),
    "integer": {0: "eq", 1: "lt", 2: "le", 4: "neq", 5: "nlt", 6: "nle"},
    "xop": dict(enumerate(["lt", "le", "gt", "ge", "eq", "neq", "false", "true"])),
    "halves": {0: "lql", 1: "hql", 0x10: "lqh", 0x11: "hqh", 2: "lqh", 3: "hqh"},
}
"""The names of immediates, for the forms with a `*` in their mnemonic."""

_ATT_SUFFIXES: Final = b"?bw?l???q"
_INTEL_SUFFIXES: Final = b"?bw?d???q"
_VECTOR_SUFFIXES: Final = b"xyz"


def write_mnemonic(out: BytesWriter, fields: Scanner, values: Values) -> None:
    form = fields.form
    options = fields.options
    if form.predicates:
        _write_with_predicate(out, form, values)
    elif form.sysv_mnemonic and not options.intel and not options.intel_mnemonics:
        out.write(form.sysv_mnemonic.encode())
    else:
        out.write(form.intel_text if options.intel else form.att_text)
    if form.suffix > forms.IMPLIED or (form.suffix and options.suffixes):
        _write_suffix(out, fields, values)
    if fields.hints and form.flags & forms.HINT and not options.intel:
        _write_hint(out, fields)


def _write_with_predicate(out: BytesWriter, form: forms.Form, values: Values) -> None:
    name = PREDICATES[form.predicates].get(values.items[values.count - 1].number, "")
    if name:
        values.count -= 1
    out.write(form.mnemonic.replace("*", name).encode())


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
        if form.suffix_size == operands.POINTER_SIZE:
            size -= 2  # It tells the size of the offset.
        letter = (_INTEL_SUFFIXES if intel else _ATT_SUFFIXES)[size]
        out.append(ord("s") if size == 2 and form.extension == "x87" else letter)


def _is_suffix_wanted(fields: Scanner, values: Values) -> bool:
    form = fields.form
    if form.suffix == forms.NEEDED:
        return values.has_memory
    if form.suffix != forms.UNUSUAL:
        return form.suffix == forms.ALWAYS
    if form.suffix_size == operands.ADDRESS_SIZE:
        return fields.seen & scanner.ADDRESS != 0
    if not fields.seen or (form.has_modrm and not values.has_memory and not values.branch_size):
        return False
    if form.suffix_size == operands.POINTER_SIZE and not fields.options.intel64:
        return fields.seen & scanner.DATA != 0
    if fields.extension & scanner.REX_W:
        return form.suffix_size in (operands.OPERAND_SIZE, operands.POINTER_SIZE)
    if form.suffix_size == operands.BRANCH_SIZE and fields.long_mode and fields.options.intel64:
        return False
    return fields.seen & scanner.DATA != 0


def is_length_hidden(fields: Scanner) -> bool:
    """Whether the registers leave the length of a vector in memory open."""
    form = fields.form
    if form.suffix_size != operands.VECTOR_SIZE:
        return False
    return fields.vector_size < 64 or form.operands[0].size != operands.HALF_VECTOR
