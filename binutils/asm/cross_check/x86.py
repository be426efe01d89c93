"""Hold what capstone makes of an x86 instruction's bytes against what was written."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

import capstone

from binutils.asm.cross_check import x86_names as names
from binutils.asm.cross_check.sample import (
    UNKNOWN_VALUE,
    Disagreement,
    Evaluate,
    Sample,
    Unchecked,
    Value,
    plain_number,
)
from binutils.asm.cross_check.x86_faults import excuse
from binutils.asm.cross_check.x86_text import (
    NOT_UNDERSTOOD,
    Operand,
    Text,
    read_instruction,
    register,
)

_MODES = {16: capstone.CS_MODE_16, 32: capstone.CS_MODE_32, 64: capstone.CS_MODE_64}
_WAIT = b"\x9b"
_LEGACY_PREFIXES = bytes.fromhex("f0 f2 f3 26 2e 36 3e 64 65 66 67")
_PREFIX_BYTES = {"lock": 0xF0, "repne": 0xF2, "rep": 0xF3, "notrack": 0x3E}
_SEGMENT_BYTES = {"es": 0x26, "cs": 0x2E, "ss": 0x36, "ds": 0x3E, "fs": 0x64, "gs": 0x65}
_ONLY_PREFIX = re.compile(
    r"lock|rep(n?[ez])?|notrack|bnd|x(acquire|release)|[c-gs]s|rex.*|\w+(16|32)"
)
_BRANCH = re.compile(r"j\w+|call|loop\w*|xbegin")
_SHIFT = re.compile(r"s[ah][lr]|r[oc][lr]")
# The opcode fixes all their operands, and either side may leave them out.
_FIXED_OPERANDS = re.compile(
    r"movs|cmps|lods|stos|scas|ins|outs|xlat|u?mwaitx?|monitorx?|vm(run|load|save)|skinit|invlpg[ab]"
    r"|clzero|pvalidate|psmash|rmp\w+|tlbsync"
)
_TAKES_XMM0 = re.compile(r"p?blendv\w+|sha256rnds2")
# Their suffix says how large a pushed or stored offset is, not how large an operand is.
_SIZE_BY_PREFIX = re.compile(r"[ls][gi]dt|fn?(save|stenv)|frstor|fldenv|call|jmp|retf?|enter")
# Unless a suffix says otherwise, they have the mode's size. `.code16gcc` has rules of its own.
_HAS_DEFAULT_SIZE = re.compile(r"(push|pop)[af]?|i?retf?|call|j\w+|enter|leave")
_UNSIZED_MEMORY = re.compile(r"lea|l[c-gs]s|bound|lar|lsl|bnd\w+|nop|ud[01]")


class Decoded(NamedTuple):
    shown: str
    text: Text
    size: int
    prefix_bytes: bytes


class Mismatch(Exception):
    """Names the part that differs."""


@cache
def _engine(bits: int) -> capstone.Cs:
    return capstone.Cs(capstone.CS_ARCH_X86, _MODES[bits])


def decode(sample: Sample) -> Decoded:
    found = next(_engine(sample.bits).disasm_lite(sample.code, sample.address, 1), None)
    if found is None:
        raise Unchecked("capstone does not know the instruction")
    _, size, mnemonic, operands = found
    shown = f"{mnemonic} {operands}".strip()
    text = read_instruction(shown, "intel", plain_number)
    return Decoded(shown, text, size, _prefix_bytes(sample.code))


def read_written(sample: Sample, evaluate: Evaluate) -> Text:
    return read_instruction(sample.text, sample.syntax, evaluate)


def check(sample: Sample, evaluate: Evaluate) -> None:
    written = read_written(sample, evaluate)
    if _ONLY_PREFIX.fullmatch(written.mnemonic) and not written.operands and len(sample.code) < 3:
        raise Unchecked("a prefix stands on its own")
    if names.WAITING.fullmatch(written.mnemonic):
        if _WAIT not in sample.code[:3]:
            raise Disagreement("the bytes do not start with `wait`")
        sample = sample._replace(
            code=sample.code.replace(_WAIT, b"", 1), address=sample.address + 1
        )
        written = written._replace(mnemonic="fn" + written.mnemonic[1:])
    if sample.bits == 16:
        sample = _as_32_bit(sample, written)
    decoded = decode(sample)
    try:
        _Comparison(sample, written, decoded).run()
    except Mismatch as mismatch:
        excuse(str(mismatch), written.mnemonic, decoded.text.mnemonic)
        if str(mismatch) in ("register size", "operand size") and moves_segment(written):
            raise Unchecked("registers of several sizes have the same encoding here") from None
        raise Disagreement(f"capstone reads `{decoded.shown}`: the {mismatch} differs") from None


def moves_segment(text: Text) -> bool:
    return text.mnemonic.startswith("mov") and any(o.name in _SEGMENT_BYTES for o in text.operands)


def _as_32_bit(sample: Sample, written: Text) -> Sample:
    """In 16-bit mode capstone misreads 66 where it selects an opcode, and misnames `cbw`."""
    if re.fullmatch(r"cbtw|cbw|cwt[ld]|cwde?|cltd|cdq", written.mnemonic):
        toggled = b"\x66"
    elif re.match(r"ad[co]x|bextr|lwp|v\w\w\w\w", written.mnemonic) or any(
        "mm" in operand.name for operand in written.operands
    ):
        toggled = b"\x67"
    else:
        return sample
    has_it = toggled in _prefix_bytes(sample.code)
    code = sample.code.replace(toggled, b"", 1) if has_it else toggled + sample.code
    return sample._replace(code=code, bits=32)


def _prefix_bytes(code: bytes) -> bytes:
    return code.removesuffix(code.lstrip(_LEGACY_PREFIXES))


def _require(condition: object, part: str) -> None:
    if not condition:
        raise Mismatch(part)


def _is_number(operand: Operand, number: int) -> bool:
    return operand.kind in ("immediate", "bare") and operand.value == Value(number)


def _simplified(name: str, operands: tuple[Operand, ...]) -> tuple[str, tuple[Operand, ...]]:
    """Leave out what may be left out, and put in order what may stand in any order."""
    registers = [operand.name for operand in operands]
    if name == "int" and operands and _is_number(operands[0], 3):
        return "int3", ()
    if name == "xchg" and registers in (["ax"] * 2, ["eax"] * 2, ["rax"] * 2):
        return "nop", ()
    if name in ("xchg", "test"):
        return name, tuple(sorted(operands, key=lambda o: (o.kind != "register", o.name)))
    if name.startswith("f") and all(register.startswith("st(") for register in registers):
        return _simplified_x87(name, registers)
    if operands[1:] and (
        (_SHIFT.fullmatch(name) and _is_number(operands[1], 1))
        or (name in ("shld", "shrd") and registers[2:] == ["cl"])
        or (_TAKES_XMM0.fullmatch(name) and registers[2:] == ["xmm0"])
    ):
        return name, operands[:-1]
    if name in ("aam", "aad", "fnstsw") and operands:
        return name, operands[_is_number(operands[0], 10) or registers == ["ax"] :]
    if name in ("div", "idiv") and operands[1:]:
        return name, operands[1:]
    if name in ("imul", "xor") and len(operands) > 1 and registers[0] == registers[1] != "":
        return name, operands[1 if name == "xor" or operands[2:] else 0 :]
    if name in ("in", "out"):
        return name, tuple(register("dx") if o.terms == (("dx", 1),) else o for o in operands)
    return name, operands


def _simplified_x87(name: str, registers: list[str]) -> tuple[str, tuple[Operand, ...]]:
    arithmetic = re.fullmatch(r"f(?:add|mul|subr?|divr?)(p?)", name)
    if not registers and (arithmetic or re.fullmatch(r"fxch|fu?com(i?p?)", name)):
        name, registers = name + "p" * bool(arithmetic and not arithmetic[1]), ["st(1)"]
    if registers[1:] and (name.endswith("p") or not arithmetic or registers[0] == "st(0)"):
        registers.remove("st(0)")
    return name, tuple(map(register, registers))


def _register_size(name: str) -> int:
    """Of a general register; 0 for any other."""
    patterns = r"[a-d][lh]|..l|r\d+b", r"[a-d]x|[sd]i|[sb]p|r\d+w", r"e..|r\d+d", r"r\w\w?"
    return next((1 << i for i, p in enumerate(patterns) if re.fullmatch(p, name)), 0)


def _family(name: str) -> str:
    """The same for all sizes of a general register."""
    return re.sub(r"^[re](?=\D\D)|(?<=\d)[bwd]$", "", name)


class _Comparison:
    def __init__(self, sample: Sample, written: Text, decoded: Decoded) -> None:
        self.sample = sample
        if sample.syntax == "att":
            written = written._replace(mnemonic=names.intel_x87_name(written))
        self.written = names.with_spelled_operand(names.with_prefix_absorbed(written))
        self.text = names.with_spelled_operand(decoded.text)
        self.decoded = decoded
        self.name = ""
        self._is_open = False  # A value could not be compared.

    def run(self) -> None:
        reading, theirs, ours, their_operands = self._operation()
        _require(self.decoded.size == len(self.sample.code), "length")
        self._prefixes()
        _require(self.written.rounding == self.text.rounding, "rounding")
        if _FIXED_OPERANDS.fullmatch(self.name) and not any("mm" in o.name for o in ours):
            self._fixed_operands(reading, theirs, ours)
            return
        if self.name in ("in", "out") and len(ours) == 1:
            their_operands = their_operands[self.name == "in" :][:1]
        if self.sample.syntax == "att" and self._keeps_order(ours):
            ours = ours[::-1]
        _require(len(ours) == len(their_operands), "number of operands")
        for ours_one, their_one in zip(ours, their_operands, strict=True):
            self._operand(ours_one, their_one)
        self._suffix(reading, theirs)
        if self._is_open and not self.sample.is_relocated:
            raise Unchecked(UNKNOWN_VALUE)

    def _operation(
        self,
    ) -> tuple[names.Reading, names.Reading, tuple[Operand, ...], tuple[Operand, ...]]:
        for reading in names.readings(self.written, self.sample.syntax):
            name, operands = _simplified(reading.name, self.written.operands)
            for theirs in names.readings(self.text, "intel"):
                self.name, their_operands = _simplified(theirs.name, self.text.operands)
                if name == self.name or self._is_wide_move(name):
                    return reading, theirs, operands, their_operands
        raise Mismatch("operation")

    def _is_wide_move(self, name: str) -> bool:
        """`movd` is also written for a move between a vector and a 64-bit register."""
        is_wide = any(_register_size(o.name) == 8 or o.size == 8 for o in self.written.operands)
        return is_wide and {name.lstrip("v"), self.name.lstrip("v")} == {"movd", "movq"}

    def _keeps_order(self, operands: tuple[Operand, ...]) -> bool:
        is_far = self.name in ("jmp", "call") and len(operands) == 2
        return is_far or self.name in ("enter", "bound")

    def _prefixes(self) -> None:
        """Capstone shows only the prefixes that it thinks meaningful, so the bytes are asked."""
        written = {names.PREFIX_SYNONYMS.get(word, word) for word in self.written.prefixes}
        for word in written:
            byte = _PREFIX_BYTES.get(word) or _SEGMENT_BYTES.get(word)
            _require(byte is None or byte in self.decoded.prefix_bytes, "prefix")
        shown = {names.PREFIX_SYNONYMS.get(word, word) for word in self.text.prefixes}
        _require(shown - {"notrack"} <= written, "prefix")

    def _fixed_operands(
        self, reading: names.Reading, theirs: names.Reading, operands: tuple[Operand, ...]
    ) -> None:
        sizes = [o.size or _register_size(o.name) for o in operands if o.name != "dx"]
        size = reading.size or max(sizes, default=0)
        _require(not size or theirs.size in (0, size), "operand size")
        segments = {"", "ds", "es", *self.written.prefixes, *(o.segment for o in operands)}
        _require(all(operand.segment in segments for operand in self.text.operands), "segment")
        addresses = {operand.terms for operand in self.text.operands if operand.terms}
        for operand in operands:
            is_known = not operand.terms or not addresses or operand.terms in addresses
            _require(is_known or operand.terms == (("dx", 1),), "address register")
            if operand.segment not in ("", "ds", "es"):
                _require(_SEGMENT_BYTES[operand.segment] in self.decoded.prefix_bytes, "segment")

    def _operand(self, ours: Operand, theirs: Operand) -> None:
        marks = set(theirs.marks)
        if "bcst" in ours.marks and any(mark.startswith("1to") for mark in marks):
            marks = {mark for mark in marks if mark in ours.marks or mark[0] != "1"} | {"bcst"}
        _require(set(ours.marks) == marks, "mask or broadcast")
        if theirs.kind == "register":
            if ours.kind == "bare" and ours.value is None:
                raise Unchecked(NOT_UNDERSTOOD)  # A symbol that stands for a register.
            _require(ours.kind == "register", "kind of operand")
            _require(_family(ours.name) == _family(theirs.name), "register")
            _require(ours.name == theirs.name, "register size")
        elif theirs.kind == "memory":
            _require(ours.kind in ("memory", "bare"), "kind of operand")
            self._memory(ours, theirs)
        else:
            self._number(ours, theirs)

    def _number(self, ours: Operand, theirs: Operand) -> None:
        is_target = _BRANCH.fullmatch(self.name) and len(self.text.operands) == 1
        may_be_bare = is_target or self.sample.syntax == "intel"
        _require(
            ours.kind == "immediate" or (ours.kind == "bare" and may_be_bare), "kind of operand"
        )
        if ours.value is None or theirs.value is None:
            self._is_open = True
            return
        if self.sample.is_relocated and (is_target or ours.value.is_place):
            return
        width = self.sample.bits if is_target else 8 * self._immediate_size(theirs)
        if re.match(r"v?cmp[ps]", self.name) and self.text.mnemonic != self.decoded.text.mnemonic:
            width = 5 if self.name[0] == "v" else 3  # Capstone spelled these bits into the name.
        is_equal = (ours.value.number - theirs.value.number) % (1 << width) == 0
        _require(is_equal, "target" if is_target else "immediate")

    def _immediate_size(self, operand: Operand) -> int:
        operands = self.text.operands
        if self.name == "push":
            size = self._size_by_prefix()
            return 8 if size == 4 and self.sample.bits == 64 else size
        if self.name in ("ret", "retf") or (self.name == "enter" and operand is operands[0]):
            return 2
        if re.fullmatch(r"ad[dc]|s[ub]b|and|x?or|cmp|test|mov|imul", self.name):
            return _register_size(operands[0].name) or operands[0].size
        return 4 if re.fullmatch(r"jmp|call|bextr|lwp\w+", self.name) else 1

    def _memory(self, ours: Operand, theirs: Operand) -> None:
        _require(_scales(ours) == _scales(theirs), "address register")
        segment = next((word for word in self.written.prefixes if word in _SEGMENT_BYTES), "")
        if "notrack" in self.written.prefixes:
            segment = "ds"
        if ours.segment or segment or theirs.segment:
            self._segment(ours.segment or segment, ours, theirs)
        if ours.size and theirs.size and not _UNSIZED_MEMORY.fullmatch(self.name):
            _require(ours.size == theirs.size, "memory size")
        if ours.value is None or theirs.value is None:
            self._is_open = True
            return
        wanted = ours.value.number
        may_be_symbol = any(name.endswith(("ip", "iz")) for name, _ in ours.terms)
        if self.sample.is_relocated and (ours.value.is_place or may_be_symbol):
            return
        if ours.value.is_place:
            wanted -= self.sample.address + len(self.sample.code)
        is_switched = 0x67 in self.decoded.prefix_bytes
        width = {16: (16, 32), 32: (32, 16), 64: (64, 32)}[self.sample.bits][is_switched]
        _require((wanted - theirs.value.number) % (1 << width) == 0, "displacement")

    def _segment(self, segment: str, ours: Operand, theirs: Operand) -> None:
        base = ours.terms[0][0] if ours.has_base else ""
        is_stack = re.fullmatch(r"[re]?[sb]p", base) or ("bp", 1) in ours.terms
        is_default = segment == ("ss" if is_stack else "ds")
        has_byte = segment != "" and _SEGMENT_BYTES[segment] in self.decoded.prefix_bytes
        _require(has_byte or (is_default and not theirs.segment), "segment")

    def _size_by_prefix(self) -> int:
        return 2 if (0x66 in self.decoded.prefix_bytes) != (self.sample.bits == 16) else 4

    def _suffix(self, reading: names.Reading, theirs: names.Reading) -> None:
        operands = self.text.operands
        sizes = [operand.size or _register_size(operand.name) for operand in operands]
        if reading.source_size:
            is_equal = sizes[1] == reading.source_size and reading.size in (0, sizes[0])
            _require(is_equal, "operand size")
        elif "estr" in self.name:
            return
        elif reading.size >= 16:
            self._vector_suffix(reading.size)
        elif reading.size and any(sizes) and not _SIZE_BY_PREFIX.fullmatch(self.name):
            memory = [o.size for o in operands if o.size]
            is_source = memory and not re.search(r"2u?si$", self.name)
            if is_source and not _UNSIZED_MEMORY.fullmatch(self.name):
                _require(reading.size in memory, "memory size")
            else:
                _require(reading.size in sizes, "operand size")
        elif reading.size in (2, 4, 8):
            is_wide = self.sample.code[len(self.decoded.prefix_bytes)] & 0xF8 == 0x48
            size = 4 if is_wide and self.sample.bits == 64 else self._size_by_prefix()
            _require(min(reading.size, 4) == size, "operand size")
        elif self.sample.bits != 16 and not any(sizes) and _HAS_DEFAULT_SIZE.fullmatch(self.name):
            is_asked = self.written.prefixes or any(o.size for o in self.written.operands)
            _require(is_asked or self._size_by_prefix() == 4, "operand size")

    def _vector_suffix(self, size: int) -> None:
        source = self.text.operands[1]
        count = max((int(mark[3:]) for mark in source.marks if mark.startswith("1to")), default=1)
        found = source.size * count or {"x": 16, "y": 32, "z": 64}.get(source.name[:1])
        _require(found == size, "memory size")


def _scales(operand: Operand) -> Counter[str]:
    scales: Counter[str] = Counter()
    for name, scale in operand.terms:
        if not name.endswith("iz"):
            scales[name] += scale
    return scales
