import json
import random
import re
import subprocess

import pytest

from binutils.cli.objdump import COMMAND
from binutils.views.objdump import disassembly
from tests.support import BIN, assert_same_as_gnu, ours, require

# Instructions cut by labels, data among code, zeroes under relocations, two sections of one name.
AWKWARD = r"""
    nop
f:  .byte 0x48, 0xb8, 1, 2
    .type g, @function
g:  movabs $0x1122334455667788, %rax
    call ext
    .quad ext, ext + 4, 0
    nop
inner: ret
    .size g, . - g
    .type o, @object
o:  .ascii "this is data, not code\1\2"
    .quad ext
    .zero 20
    .byte 1
    .globl h
h:  jmp g
    lea o(%rip), %rax
    .byte 0, 0
    .section .text, "axG", @progbits, k, comdat
k:  nop; nop; jmp k; ret
    .section .unnamed, "ax"
    jmp . + 0x100
    jmp .
    .byte 0xe8
"""


@pytest.mark.parametrize(
    "flags",
    [
        "-dr",
        "-Dr",
        "-drw",
        "-drz",
        "-dF",
        "-dr --disassemble=h",
        "-dr --prefix-addresses",
        "-dr --no-addresses",
        "-dr --no-show-raw-insn --adjust-vma=0x1000",
        "-d --insn-width=3",
        "-d --start-address=3 --stop-address=0x40",
        "-d --adjust-vma=0xffffffff81000000",
    ],
)
def test_awkward_layouts(flags, tmp_path):
    require("as")
    subprocess.run(["as", "-o", tmp_path / "a.o"], input=AWKWARD.encode(), check=True)
    assert_same_as_gnu("objdump", *flags.split(), tmp_path / "a.o")


@pytest.mark.parametrize("machine", ["i8086", "i386", "i386:x86-64", "riscv:rv32", "riscv:rv64"])
@pytest.mark.parametrize("base", ["0", "0x80000000"])
def test_raw_firmware(machine, base, tmp_path):
    (tmp_path / "raw").write_bytes((BIN / "rv32.so").read_bytes()[:2000])
    flags = "-D", "-b", "binary", "-m", machine, f"--adjust-vma={base}"
    assert_same_as_gnu("objdump", *flags, tmp_path / "raw")


@pytest.mark.parametrize("extra", [(), ("--json",)])
def test_workers_give_what_one_process_gives(extra, tmp_path, monkeypatch, capsys):
    """Zeroes span whole pieces, and `eb` repeated never falls into step if entered wrongly."""
    noise = random.Random(1).randbytes(9000)
    code = noise + bytes(130_000) + noise + b"\x90" + b"\xeb" * 56_001 + bytes(60_001) + noise
    (tmp_path / "raw").write_bytes(code)
    words = [*extra, "-D", "-b", "binary", "-m", "i386", str(tmp_path / "raw")]
    monkeypatch.setattr(disassembly, "worker_count", lambda: 3)
    with open(tmp_path / "listing", "wb") as file:
        assert COMMAND.execute(words, file, None) == 0
    assert (tmp_path / "listing").read_bytes() == ours("objdump", *words).stdout


@pytest.mark.parametrize("name", ["x86_64.so", "i386.o", "rv32.o", "rv64.elf", "aarch64.so"])
def test_json_holds_the_instructions_of_the_text(name):
    text = ours("objdump", "-drw", BIN / name).stdout.decode()
    (file,) = json.loads(ours("objdump", "--json", "-dr", BIN / name).stdout)["files"]
    items = [item for section in file["disassembly"]["sections"] for item in section["items"]]
    lines = re.findall(r"^ *([0-9a-f]+):\t.*?\t(\S+)", text, re.M)
    instructions = [item for item in items if item["kind"] == "instruction"]
    assert [(i["address"], i["text"].split()[0]) for i in instructions] == [
        (int(address, 16), mnemonic) for address, mnemonic in lines
    ]
    assert sum(len(item.get("relocations", [])) for item in items) == text.count(": R_")
    labels = {item["labels"][0] for item in items if "labels" in item}
    assert labels - {".plt"} == set(re.findall(r"^\w+ <([\w@.]+)>:", text, re.M)) - {".plt"}


@pytest.mark.parametrize(("style", "demangled"), [("gnu-v3", True), ("rust", False)])
def test_relocations_in_a_listing_follow_the_demangling_style(style, demangled):
    words = "objdump", "-dr", f"--demangle={style}", BIN / "shapes.o"
    assert (b"R_X86_64_PLT32\tshapes::Box<int>::area()" in ours(*words).stdout) == demangled
    assert_same_as_gnu(*words)
