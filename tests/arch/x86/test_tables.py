"""The tables are well formed, and every line of them counts."""

import random
from pathlib import Path

import pytest

from binutils.arch.x86 import forms, opcodes
from binutils.arch.x86.forms import Form
from binutils.arch.x86.tables import all_forms
from tests.arch.x86.gnu import MACHINES, decoder_for
from tests.arch.x86.samples import encode


def test_every_file_is_listed():
    listed = {name for names in opcodes.TABLES.values() for name in names} | {opcodes.INVALID}
    assert {path.stem for path in Path(opcodes.__file__).parent.glob("*.txt")} == listed


def test_no_form_is_hidden_by_an_earlier_one():
    rng = random.Random(1)
    setups = [(machine, []) for machine in MACHINES.values()] + [(MACHINES[64], ["intel64"])]
    decoders = [decoder_for(*setup) for setup in setups]

    def is_chosen(form):
        code = rng.choice((b"", b"", b"\x66", b"\x48")) + encode(form, rng, 0)
        decoder = rng.choice(decoders)
        decoder.decode(code, 0, len(code), 0)
        return repr(decoder.fields.form) == repr(form)

    assert [form for form in all_forms() if not any(is_chosen(form) for _ in range(2000))] == []


def test_a_line_is_parsed_into_its_parts():
    form = Form("avx512", "EVEX.0F.58  66,W1  vaddpd  Vx,Hx,Wx  er bcst=q")
    assert (form.encoding, form.conditions, form.mnemonic) == ("EVEX.0F.58", ["66", "W1"], "vaddpd")
    assert [spec.text for spec in form.operands] == ["Vx", "Hx", "Wx"]
    assert (form.flags, form.broadcast, form.has_modrm) == (forms.ROUNDING, 8, True)


def test_an_unknown_attribute_is_named():
    with pytest.raises(ValueError, match="lokc"):
        Form("general", "01 - add Ev,Gv lokc")
