"""What relaxation makes of code, and that everything which points into it follows."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from binutils import disassemble_bytes
from tests.link.riscv.bench import SET_GP, contents, listing, values, words

FAR = "-Ttext=0x80000000"
DATA = ".pushsection .sdata; .balign 8; x: .space 4088; y: .space 16; .popsection;"


def test_calls_take_the_shortest_form(rv32, rv64):
    text = "call _start; tail _start; call t0, _start"
    assert rv32.code(text) == "c.jal _start; c.j _start; jal t0,_start"
    assert rv64.code(text) == "jal ra,_start; c.j _start; jal t0,_start"
    assert rv32.code(text, isa="im") == "jal ra,_start; jal zero,_start; jal t0,_start"


@pytest.mark.parametrize(
    ("distance", "mnemonic"),
    [
        *((distance, "c.j") for distance in (-2048, 2046)),
        *((distance, "jal") for distance in (-2050, 2048, -0x100000, 0xFFFFE)),
        *((distance, "auipc") for distance in (-0x100002, 0x100000, 101)),
    ],
)
def test_the_whole_reach_of_a_jump_is_used(rv32, distance, mnemonic):
    code = rv32.code("tail f", FAR, f"--defsym=f={0x80000000 + distance}")
    assert code.split()[0] == mnemonic


def test_a_call_near_zero_needs_no_upper_part(rv32):
    assert rv32.code("call f", FAR, "--defsym=f=0x100") == "jalr ra,256(zero)"


def test_unmarked_code_stays(rv32):
    long_call = "auipc ra,0x0; jalr ra,0(ra)"
    assert rv32.code(".option norelax; call _start") == long_call
    assert rv32.code("call _start", "--no-relax") == long_call


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        (0x7FF, "lw a0,2047(zero)"),
        (0xFFFFF800, "lw a0,-2048(zero)"),
        (0x800, "c.lui a1,0x1; lw a0,-2048(a1)"),
        (0x1F7FF, "c.lui a1,0x1f; lw a0,2047(a1)"),
        (0x1F800, "lui a1,0x20; lw a0,-2048(a1)"),
        (0xFFFE0000, "c.lui a1,0xfffe0; lw a0,0(a1)"),
    ],
)
def test_small_addresses(rv32, address, expected):
    assert rv32.code("lui a1,%hi(v); lw a0,%lo(v)(a1)", FAR, f"--defsym=v={address}") == expected


def test_the_stack_pointer_has_no_short_lui(rv32):
    code = rv32.code("lui sp,%hi(v); addi sp,sp,%lo(v)", FAR, "--defsym=v=0x4000")
    assert code == "lui sp,0x4; addi sp,sp,0"


def test_data_is_reached_through_gp(rv32):
    text = f"{SET_GP}{DATA} lui a1,%hi(x); sw a0,%lo(x)(a1); lla a2,x+8; sb a0,y+7,t0"
    assert rv32.code(text, FAR) == "sw a0,-2048(gp); addi a2,gp,-2040; sb a0,2047(gp)"
    assert [line.split()[0] for line in listing("out", "-d")[-2:]] == ["auipc", "addi"]
    assert "gp" not in rv32.code(text, FAR, "--no-relax-gp")
    assert "gp" not in rv32.code(f".attribute 16, 2; {text}", FAR)
    assert "gp" not in rv32.code(f"{SET_GP}{DATA} lla a2,x+8", "-pie")


def test_gp_is_not_set_from_itself(rv32):
    assert rv32.code(f"{DATA} lla gp,__global_pointer$", FAR).startswith("auipc gp,")


def test_a_program_that_never_sets_gp_keeps_its_first_datum(rv64):
    assert rv64.code('lla a1,text; .data; text: .string "hello"; .text').startswith("auipc a1,")


@pytest.mark.parametrize(
    "uses",
    [
        "lw a0,%lo(y)(a1); lw a2,%lo(y+8)(a1)",
        "lw a0,%lo(y)(a1); .option norelax; lw a2,%lo(y+4)(a1)",
        'lw a0,%lo(y)(a1); .pushsection .text.cold,"ax"; lw a2,%lo(y+8)(a1); .popsection',
    ],
)
def test_a_shared_high_part_stays_while_one_user_needs_it(rv32, uses):
    assert rv32.code(f"{SET_GP}{DATA} lui a1,%hi(y); {uses}", FAR).startswith("lui a1,")


def test_a_low_part_may_come_before_its_high_part(rv32):
    text = f"{SET_GP}{DATA} lw a0,%pcrel_lo(1f)(a1); 1: auipc a1,%pcrel_hi(x)"
    assert rv32.code(text, FAR) == "lw a0,-2048(gp)"


def test_thread_locals_are_reached_through_tp(rv64):
    def code(offset):
        text = "lui a0,%tprel_hi(t); add a0,a0,tp,%tprel_add(t); sw a1,%tprel_lo(t)(a0)"
        return rv64.code(
            f'{text}; .section .tbss,"awT",@nobits; .space {offset}; t: .word 0; .text'
        )

    assert code(2044) == "sw a1,2044(tp)"
    assert code(2048) == "lui a0,0x1; add a0,a0,tp; sw a1,-2048(a0)"


@pytest.mark.parametrize(
    ("option", "nops"), [("--relax", "13000000130000000100"), ("--no-relax", "13000000")]
)
def test_padding_is_trimmed(rv32, option, nops):
    elf = rv32.link("call _start; .word 0; .balign 16; f: ret", FAR, option)
    assert values(elf)["f"] == 0x80000010
    assert contents(elf, ".text")[16 - len(nops) // 2 : 16].hex() == nops


def test_padding_grows_after_unforeseen_short_code(rv32):
    elf = rv32.link("tail _start; .option norvc; .balign 8; f: ret", FAR)
    assert values(elf)["f"] == 0x80000008


def test_padding_follows_a_section_that_a_script_misaligns(rv32):
    Path("s.ld").write_text("SECTIONS { .text 0x1002 : SUBALIGN(2) { *(.text .text.*) } }")
    unit = '.section .text.{0},"ax"; call _start; .balign 16; f{0}: ret\n'
    found = values(rv32.link("nop\n" + "".join(map(unit.format, range(5))), "-Ts.ld"))
    assert [found[f"f{number}"] % 16 for number in range(5)] == [0] * 5


def test_symbols_and_differences_follow(rv32):
    elf = rv32.link(
        """
        call f; .size _start, .-_start
        f: call _start; middle: lui a0,%hi(v); addi a0,a0,%lo(v); ret; end: .size f, .-f
        .section .lengths; .word end-f, middle, middle-_start
        """,
        FAR,
        "--defsym=v=5",
    )
    found = {symbol.name: (symbol.value, symbol.size) for symbol in elf.symbols}
    assert (found["_start"], found["f"]) == ((0x80000000, 2), (0x80000002, 8))
    assert words(elf, ".lengths", 4) == [8, 0x80000004, 4]


def test_a_cut_that_alignment_undoes_is_taken_back(rv32):
    """The first cut moves the second call away from a target that cannot follow."""
    text = "call _start; second: tail f"
    rv32.link(text, FAR, f"--defsym=f={0x80000008 + 2046}")
    assert listing("out", "--disassemble=second")[0].startswith("jal zero,")


@pytest.mark.parametrize("between", ["", '.section .text.{},"ax"'])
def test_each_cut_brings_the_next_call_within_reach(rv32, between):
    """A jump spans the next one, and has the shortest form only once that has it."""
    count, lines = 6, []
    for number in range(count):
        lines += [between.format(number), f"jump{number}: tail target{number + 1}"]
        lines += [".space 100", f"target{number}:", ".space 1840"]
    found = values(rv32.link("\n".join([*lines, f"target{count}:"]), FAR))
    assert found[f"target{count}"] - found["jump0"] == count * (2 + 1940)


def test_a_see_saw_ends(rv32):
    """The target is in reach only while the call is long."""
    Path("s.ld").write_text(
        "SECTIONS { .text 0x8000000 : { *(.text) } f = . < 0x8000008 ? 0x4000000 : .; }"
    )
    elf = rv32.link("call f", "-Ts.ld", isa="im")
    assert (len(contents(elf, ".text")), values(elf)["f"]) == (8, 0x8000008)


LABELS = 6
PIECES = st.one_of(
    st.tuples(st.sampled_from(["call", "tail"]), st.integers(0, LABELS - 1)),
    st.tuples(st.just(".balign"), st.sampled_from([4, 8, 64, 2048])),
    st.tuples(st.just(".space"), st.sampled_from([2, 1000, 1020, 2030, 2040])),
    st.tuples(st.just(".section"), st.integers(0, 2)),
)


@settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(PIECES, max_size=8), min_size=LABELS, max_size=LABELS))
def test_any_layout_keeps_its_targets_and_alignments(rv32, functions):
    lines, checks = [], {}
    for number, pieces in enumerate(functions):
        lines.append(f"f{number}:")
        for word, value in pieces:
            name = f"mark{len(lines)}"
            checks[name] = word, value
            lines.append(
                {
                    ".balign": f".balign {value}; {name}:",
                    ".space": f".space {value}",
                    ".section": f'.section .text.{value},"ax"',
                }.get(word, f"{name}: {word} f{value}")
            )
    elf = rv32.link("nop\n" + "\n".join(lines), FAR)
    found, code = values(elf), contents(elf, ".text")
    for name, (word, value) in checks.items():
        if word == ".balign":
            assert found[name] % value == 0
        elif word in ("call", "tail"):
            start = found[name] - 0x80000000
            jump = next(iter(disassemble_bytes(code[start : start + 4], "riscv:rv32", found[name])))
            assert (jump.target, jump.flow == "call") == (found[f"f{value}"], word == "call")
