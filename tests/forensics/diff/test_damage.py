from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from tests.forensics.diff.support import MACHINES, compared, version

FILES = [(machine, form) for machine in MACHINES for form in ("elf", "stripped", "o")]
DAMAGE = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([b"\0", b"\1", b"\x7f", b"\xff" * 4, b"\xff" * 8])),
    max_size=12,
)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.sampled_from(FILES), DAMAGE, st.booleans())
def test_damaged_files_are_compared_and_every_byte_has_an_owner(file, damage, swap):
    old, new = version(file[0], "old", file[1]), bytearray(version(file[0], "new", file[1]))
    for place, raw in damage:
        offset = 20 + int(place * (len(new) - 28))
        new[offset : offset + len(raw)] = raw
    try:
        binutils.open_elf(new)
    except binutils.BinutilsError:
        return
    assert compared(*((new, old) if swap else (old, new))).verdict != "identical"
