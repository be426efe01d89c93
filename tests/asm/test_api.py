"""`binutils.assemble` and `binutils.assemble_bytes`."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import binutils
from binutils import assemble, assemble_bytes
from binutils.asm.assembler import MOST_CACHED


@pytest.mark.parametrize(
    ("machine", "syntax", "source", "expected"),
    [
        ("x86-64", "att", "inc %ecx; ret", "ffc1c3"),
        ("i386", "intel", "INC ecx; DEC edx", "414a"),
        ("i386", "intel", "mov al, 0FFh; push 10h", "b0ff6a10"),
        ("i8086", "intel", "MOV AX, 1", "b80100"),
        ("i386:x86-64", "intel", "jmp 0x1010; call 0x2000; je 0", "eb0ee8f90f00000f84f3efffff"),
        ("x86-64", "att", "a: lea b(%rip),%rax; mov $a,%eax; b:", "488d0505000000b800100000"),
        ("rv32g", "att", "addi sp,sp,-32; li a5,2035712", "130101feb7171f00"),
        ("rv32gc", "att", "a: j a; beqz a0, 0x1000", "01a07ddd"),
        ("riscv:rv64", "att", "la a0, x; x: .word x", "170500001305850008100000"),
        ("x86-64", "att", "nop; .data; .balign 4; a: .long a; .bss; .skip 1", "900000000410000000"),
        ("x86-64", "att", "a: .byte a>>8, (b+a)&0xff; .org 4; b:", "10040000"),
    ],
)
def test_bytes_at_an_address(machine, syntax, source, expected):
    assert assemble_bytes(source, machine, 0x1000, syntax=syntax).hex() == expected


def test_outside_symbols_come_from_a_table_or_a_function():
    table = {"puts": 0x2000, "here": 0x9999}
    expected = bytes.fromhex("e8fb0f0000 eb00")
    for symbols in table, table.get:
        assert (
            assemble_bytes("call puts; jmp here; here:", address=0x1000, symbols=symbols)
            == expected
        )


def test_risc_v_calls_are_resolved():
    code = assemble_bytes("call f", "rv32g", 0x80000000, symbols={"f": 0x80001804})
    assert code.hex() == "97200000e7804080"


def test_an_address_in_the_upper_half():
    assert assemble_bytes("jmp 0xffffffff81000010", address=0xFFFFFFFF81000000) == b"\xeb\x0e"


def test_an_unknown_symbol_is_an_error():
    with pytest.raises(binutils.AssemblyError, match="'nowhere' is not defined") as caught:
        assemble_bytes("nop\njmp nowhere")
    (error,) = pickle.loads(pickle.dumps(caught.value)).errors
    assert (error.line, error.text) == (2, "jmp nowhere")


def test_an_object_can_be_read_back():
    elf = binutils.open_elf(
        assemble(".globl f; f: li a0, N; tail g", "rv32imac", definitions={"N": 1})
    )
    assert [symbol.name for symbol in elf.symbols if symbol.binding] == ["f", "g"]
    assert elf.section(".text").data()[:2] == b"\x05\x45"


@pytest.mark.parametrize(
    "arguments", [{"machine": "vax"}, {"syntax": "nasm"}, {"options": ["-mfoo"]}, {"address": -1}]
)
def test_a_wrong_argument(arguments):
    with pytest.raises(binutils.UsageError):
        assemble_bytes("nop", **arguments)


def test_calls_share_nothing_that_depends_on_the_mode():
    for _ in range(2):
        codes = [binutils.assemble_bytes("push $1; inc %ax", m) for m in ("i8086", "i386", "amd64")]
        assert [code.hex() for code in codes] == ["6a0140", "6a016640", "6a0166ffc0"]
        with pytest.raises(binutils.AssemblyError):
            binutils.assemble_bytes(".arch i386; cpuid", "i386")
        assert binutils.assemble_bytes("cpuid", "i386") == b"\x0f\xa2"


def test_the_collector_rests_during_a_call():
    states = []
    binutils.assemble_bytes("call f", symbols=lambda name: states.append(gc.isenabled()) or 0)
    assert (states, gc.isenabled()) == ([False], True)


def test_a_collector_that_is_off_stays_off_and_is_left_little():
    source = "".join(f"f{n}: jmp f{n + 1}; call g{n}; .p2align 3\n" for n in range(2000))
    assemble("f: jmp f; call g; .p2align 3")
    gc.collect()
    gc.disable()
    try:
        assemble(source)
        assert not gc.isenabled()
        assert gc.collect() < 1000
    finally:
        gc.enable()


def test_threads_get_the_same_bytes_and_leave_the_collector_on():
    sources = [f".rept {n}; 1: jnz 1b; call f; .endr" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(assemble, sources)) == list(map(assemble, sources))
    assert gc.isenabled()


def test_base64():
    assert assemble_bytes('.base64 "AX+A/wA=", "QQ=="') == b"\x01\x7f\x80\xff\0A"
    for text in ("QQ", "Q Q==", "QQ==QQ=="):
        with pytest.raises(binutils.AssemblyError, match="not base64"):
            assemble_bytes(f'.base64 "{text}"')


def test_a_full_cache_changes_nothing():
    numbers = [*range(MOST_CACHED + 2), 0, 1]
    source = "".join(f".long {n}\n" for n in numbers)
    assert assemble_bytes(source) == b"".join(n.to_bytes(4, "little") for n in numbers)
