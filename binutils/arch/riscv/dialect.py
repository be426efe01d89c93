"""An instruction set with a way to print it, and what it has made of the words met so far."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.riscv import forms, operands
from binutils.arch.riscv.forms import Form
from binutils.arch.riscv.isa import parse_isa
from binutils.arch.riscv.options import Options
from binutils.arch.riscv.syntax import Printer, unknown_text
from binutils.arch.riscv.tables import InstructionSet

_SLOTS: Final = 1 << 15
_MOST_DIALECTS: Final = 32
# With vectors, GNU shows this pseudo-instruction for any unknown word whose bits 4:2 are clear.
_MISTAKEN: Final = "00000000 vmsge.vx vd,vs2,rs1,vm"


@final
class Decoded:
    """All about a word that does not depend on where it stands."""

    def __init__(self, word: i64, form: Form | None, text: bytes) -> None:
        self.word = word
        self.form = form
        self.text = text
        self.role: i64 = forms.NO_ROLE
        # The register and the number with which it plays that role.
        self.register: i64 = 0
        self.number: i64 = 0

    def take_role(self, form: Form) -> None:
        self.role = form.role
        for slot in form.slots:
            if slot.field.kind == operands.INTEGER_REGISTER:
                self.register = slot.field.extract(self.word)
            elif slot.field.kind != operands.FLOAT_REGISTER:
                self.number = slot.field.extract(self.word)
        if self.role >= forms.SUM and self.register == 0:
            self.role = forms.NO_ROLE


@final
class Dialect:
    def __init__(self, options: Options, extensions: frozenset[str]) -> None:
        self._instructions = InstructionSet(extensions | {f"rv{options.bits}"}, options.aliases)
        self.printer = Printer(options, "zfinx" in extensions)
        self._mistakes_vectors = options.aliases and "zve32x" in extensions
        self._recent = [Decoded(-1, None, b"")] * _SLOTS

    def decode(self, word: i64) -> Decoded:
        slot = (word * 0x2545F491 >> 24) & (_SLOTS - 1)
        decoded = self._recent[slot]
        if decoded.word != word:
            decoded = self._recent[slot] = self._decode_afresh(word)
        return decoded

    def _decode_afresh(self, word: i64) -> Decoded:
        form = self._instructions.find(word)
        if form is None:
            if self._mistakes_vectors and not word & 0x1C:
                return Decoded(word, None, self.printer.text(Form("", _MISTAKEN), word))
            raw = int(word).to_bytes(4 if word & 3 == 3 else 2, "little")
            return Decoded(word, None, unknown_text(raw))
        decoded = Decoded(word, form, self.printer.text(form, word))
        if form.role:
            decoded.take_role(form)
        return decoded


_dialects: Final[dict[str, Dialect]] = {}


def dialect_for(options: Options, isa: str) -> Dialect:
    """Dialects are shared, so that an archive's members profit from each other."""
    key = f"{isa} {options.bits} {options.aliases} {options.numeric} {options.privileged_version}"
    if key not in _dialects:
        if len(_dialects) == _MOST_DIALECTS:
            _dialects.clear()
        _dialects[key] = Dialect(options, parse_isa(isa))
    return _dialects[key]
