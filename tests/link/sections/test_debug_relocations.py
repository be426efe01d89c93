"""Debug sections have a quicker way to apply relocations, which must store the same bytes."""

import pytest

FIELDS = {
    "small": (".long here + 0x10203", "03120100"),
    "zero": (".quad here - 0x1000", "0000000000000000"),
    "large": (".quad here + 0x100000000", "0010000001000000"),
    "negative": (".quad here - 0x1001", "ffffffffffffffff"),
    "over other bytes": (".reloc ., R_X86_64_64, here; .quad -1", "0010000000000000"),
    "twice": (
        ".reloc ., R_X86_64_32, here + 0x7f0000; .reloc ., R_X86_64_32, here + 1; .long 0",
        "01100000",
    ),
}


@pytest.mark.parametrize("name", [".debug_info", ".other"])
@pytest.mark.parametrize(("field", "stored"), FIELDS.values(), ids=FIELDS)
def test_the_whole_field_takes_the_value(shop, name, field, stored):
    text = f".text\nhere: nop\n.section {name}\n{field}"
    elf = shop.link(shop.object("a", text), "-Ttext=0x1000")
    assert elf.section(name).data().hex() == stored
