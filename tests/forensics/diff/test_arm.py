"""ARM, Thumb and AArch64: literals, tables, veneers, and code that no symbol describes."""

import subprocess

import pytest

import binutils
from binutils.arch.arm.modes import CodeImage, continues_function, looks_like_arm, veneer_at
from binutils.arch.lifting import Surroundings
from tests.forensics.diff.support import compared
from tests.forensics.diff.test_builds import built, stripped
from tests.forensics.diff.test_compare import EDITS
from tests.support import FIXTURES, require


def image_of(*units):
    """Halfwords and words in hexadecimal, from address 0x1000 on."""
    image = CodeImage(Surroundings(binutils.open_elf(FIXTURES / "bin" / "arm.elf"), "arm"))
    image.add(b"".join(bytes.fromhex(unit)[::-1] for unit in units), 0x1000)
    return image


@pytest.mark.parametrize(
    ("code", "is_arm"),
    [
        ("e12fff1e", True),
        ("e3500000 13a00001 012fff1e e2800001 e12fff1e", True),
        ("b510 4604 bd10 bf00", False),
        ("b410 ea4f 0180 bc10 4770 bf00", False),  # Its first word reads as a branch.
        ("2800 e92d 41f0 4604 460d 4616", False),
    ],
)
def test_arm_code_is_told_from_thumb_code(code, is_arm):
    assert looks_like_arm(image_of(*code.split()), 0x1000) == is_arm


@pytest.mark.parametrize(
    ("code", "is_thumb", "found"),
    [
        ("e51ff004 20000001", False, (8, 0x20000001)),
        ("f85f f000 20000001", True, (8, 0x20000001)),
        ("4778 e7fd ea000001", True, (8, 0x1010)),
        ("f240 0c01 f2c2 0c00 4760", True, (10, 0x20000001)),
        ("b510 bd10", True, None),
    ],
)
def test_veneers(code, is_thumb, found):
    assert veneer_at(image_of(*code.split()), 0x1000, is_thumb) == found


def test_a_far_jump_leads_to_code_that_has_a_frame_already():
    assert continues_function(image_of("2000", "b004", "bd10"), 0x1000)
    assert not continues_function(image_of("2000", "b510", "bd10"), 0x1000)


BUILDS = [
    "aarch64-linux-gnu-gcc -O2 -fPIE -static-pie",
    "arm-linux-gnueabihf-gcc -O2 -marm -fPIC -shared",
    "arm-linux-gnueabihf-gcc -O1 -mthumb -fno-pic -static",
    "arm-linux-gnueabihf-gcc -Os -mthumb -fPIC -shared",
    "clang --target=thumbv7m-none-eabi -O2 -fuse-ld=lld",
]


def assert_only_edits_are_reported(tmp_path, command):
    require("ld.lld")
    source = (FIXTURES / "src" / "edits.c").read_text()
    words = [*command.split(), "-nostdlib", "-Wl,-e,_start"]
    old, new = (built(tmp_path, source, *words, f"-DNEW={n}") for n in (0, 1))
    named = compared(old, new).functions
    assert {change.label for change in named} == set(EDITS)
    bare = compared(stripped(tmp_path, old), stripped(tmp_path, new)).functions
    assert {it.new.address for it in bare if it.new} == {it.new.address for it in named if it.new}


@pytest.mark.parametrize("command", BUILDS)
def test_only_the_edited_functions_are_reported(tmp_path, command):
    assert_only_edits_are_reported(tmp_path, command)


FIRMWARE = """
    .syntax unified; .thumb; .cpu cortex-m3; .global reset
    .word 0x20001000, reset, fault, 0, tick
    .thumb_func
reset: .rept NEW * 3 + 1; adds r0, #1; .endr
    bl choose; bl in_ram; b reset
    .thumb_func
choose: cmp r0, #2; bhi 3f; tbb [pc, r0]
0:  .byte (1f - 0b) / 2, (2f - 0b) / 2, (3f - 0b) / 2
    .balign 2
1:  ldr r0, =tick; bx lr
2:  ite eq; moveq r0, #1; ldrne r0, =0xe7fe4770
3:  bx lr
    .ltorg
    .thumb_func
fault: b fault
    .thumb_func
tick: ldr r0, =0x40001000 + NEW; bl in_ram; b tick
    .section .ram, "ax"; .global in_ram
    .thumb_func
in_ram: movs r0, #0; bx lr
"""


def linked_pair(folder, target, source, options):
    require(f"{target}-as", f"{target}-ld")
    for new in 0, 1:
        assemble = [f"{target}-as", f"--defsym=NEW={new}", "-o", folder / "o"]
        subprocess.run(assemble, input=source, text=True, check=True)
        subprocess.run([f"{target}-ld", *options, folder / "o", "-o", folder / "elf"], check=True)
        yield (folder / "elf").read_bytes()


def test_stripped_firmware(tmp_path):
    layout = ["-Ttext=0x8000000", "--section-start=.ram=0x20000000", "-e", "reset", "-s"]
    pair = linked_pair(tmp_path, "arm-linux-gnueabihf", FIRMWARE, layout)
    result = compared(*pair)
    assert [(it.kind, it.old.address) for it in result.functions] == [
        ("logic", 0x8000014),
        ("constant", 0x8000046),
    ]
    assert (result.unchanged_functions, result.data) == (3, ())


BY_HAND = {
    "aarch64-linux-gnu": """
    .global _start; .type _start, %function
_start: .rept NEW * 3 + 1; add x0, x0, #1; .endr; bl choose; b _start; .size _start, . - _start
    .type choose, %function
choose: adrp x1, table; add x1, x1, :lo12:table; add x1, x1, x0, lsl #2
    ldr w2, [x1]; add x1, x1, w2, sxtw; br x1
1:  mov x0, #7
2:  add x0, x0, #8
3:  ret; .size choose, . - choose; nop
    .section .rodata; .balign 4; .fill NEW * 16, 4, 0
table: .word 0, 1b - ., 2b - ., 3b - .
""",
    "arm-linux-gnueabihf": """
    .syntax unified; .thumb; .global _start; .type _start, %function
_start: .rept NEW * 2 + 2; adds r0, #1; .endr; b.w fetch; .size _start, . - _start
    .type fetch, %function
fetch: ldr r0, 1f
0:  add r0, pc; ldr r0, [r0]; bx lr; .size fetch, . - fetch
1:  .word variable - 0b - 4
    .type last, %function
last: bx lr; .size last, . - last
    .balign 4; .type find_got, %function
find_got: ldr r1, 1f; adr r0, 1f; add r1, r0; bx lr
1:  .word variable - 1b; .size find_got, . - find_got
    .data; .type variable, %object; .fill NEW * 16, 4, 0
variable: .word 1; .size variable, 4
""",
}


@pytest.mark.parametrize("target", BY_HAND)
def test_tables_and_pools_written_by_hand(tmp_path, target):
    layout = ["-Ttext=0x10000", "-Tdata=0x14178"]  # So that a distance reads as text.
    pair = linked_pair(tmp_path, target, BY_HAND[target], layout)
    assert [it.label for it in compared(*pair).functions] == ["_start"]


ERRATUM = """
    .global _start; .type _start, %function; .balign 4096
_start: .rept 1019 + NEW * 3; add x0, x0, #1; .endr; ret; .size _start, . - _start
    .type fetch, %function
fetch: adrp x0, variable; ldr x1, [x2]; ldr x0, [x0, :lo12:variable]; ret; .size fetch, . - fetch
    .data; .balign 8; .type variable, %object
variable: .xword 1; .size variable, 8
"""


def test_an_access_that_the_linker_moves_to_a_stub(tmp_path):
    options = ["--fix-cortex-a53-843419", "-Tdata=0x10000000"]
    old, new = linked_pair(tmp_path, "aarch64-linux-gnu", ERRATUM, options)
    assert b"e843419" in new
    assert [it.label for it in compared(old, new).functions] == ["_start"]


STEPS = {
    "arm-linux-gnueabihf": (
        "ldr r3, =anchor; str r0, [r3], #{0} - anchor; mov r0, r3; bx lr; .ltorg",
        "ldr r3, =anchor; ldr r0, [r3, #{0} - anchor]!; ldr r1, [r3, #4]; bx lr; .ltorg",
    ),
    "aarch64-linux-gnu": (
        "adr x3, anchor; str x0, [x3], #{0} - anchor; mov x0, x3; ret",
        "adr x3, anchor; ldr x0, [x3, #{0} - anchor]!; ldr x1, [x3, #8]; ret",
    ),
}


@pytest.mark.parametrize("target", STEPS)
def test_an_access_that_steps_to_another_variable(tmp_path, target):
    source = ".data; anchor: .fill 8 + NEW * 4, 4, 0\n"
    for name in "one", "two":
        source += f".type {name}, %object; {name}: .fill 4, 4, 1; .size {name}, 16\n"
    source += ".if NEW; .Leither = two; .else; .Leither = one; .endif; .text\n"
    for number, code in enumerate(STEPS[target]):
        for name, used in (f"steady{number}", "two"), (f"turns{number}", ".Leither"):
            source += f".type {name}, %function; {name}: {code.format(used)}\n"
            source += f".size {name}, . - {name}\n"
    pair = linked_pair(tmp_path, target, source, ["-e", "0"])
    assert {it.label for it in compared(*pair).functions} == {"turns0", "turns1"}
