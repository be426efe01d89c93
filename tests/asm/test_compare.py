"""The comparison of objects must see every kind of difference."""

import pytest

from binutils import assemble
from tests.asm.compare import object_differences


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("nop", "ret", ".text differs from 0x0"),
        ("call f", "call g", "relocations differ"),
        (".quad f", ".quad f+1", "relocations differ"),
        ("a: b:", "b: a:", "symbols differ in order only"),
        ("a:", ".hidden a; a:", "symbols differ"),
        ('.section .x, "a"', '.section .x, "aw"', "sections differ"),
        (".bss; .skip 1", ".bss; .skip 2", "sections differ"),
    ],
)
def test_a_difference_is_seen(one, other, kind):
    assert object_differences(assemble(one), assemble(one)) == []
    assert object_differences(assemble(one), assemble(other))[0].startswith(kind)
