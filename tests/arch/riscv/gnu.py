"""Runs GNU objdump on RISC-V code, and compares its lines with the decoder's."""

import random
import re
import subprocess

from binutils.arch.decoder import DecoderSetup
from binutils.arch.riscv.decode import make_decoder
from binutils.arch.riscv.opcodes import TABLES
from binutils.arch.riscv.tables import all_forms
from binutils.elf.opening import open_file

ASSEMBLER = "riscv64-linux-gnu-as"
_COMMON = "_zicbom_zicbop_zicboz_zihintpause_zawrs_zba_zbb_zbc_zbs_zk_zks_svinval_"
EVERYTHING = "gqcvh_zfh" + _COMMON + "_".join(TABLES["xthead"].split())
IN_INTEGER_REGISTERS = "imac_zqinx_zhinx_zbkb"


def halfwords():
    return b"".join(n.to_bytes(2, "little") for n in range(1 << 16) if n & 3 != 3)


def sample_words(seed, count):
    """Words of every form, with operands that aliases favour; near misses; and noise."""
    rng = random.Random(seed)
    words = []
    for form in all_forms():
        for _ in range(count if form.length == 4 else 0):
            noise = rng.getrandbits(32)
            for shift in (7, 15, 20):
                if rng.random() < 0.4:
                    noise = noise & ~(31 << shift) | rng.choice((0, 0, 1, 3, 4, 31)) << shift
            word = form.match | noise & ~form.mask
            words += (word, word ^ 1 << rng.randrange(5, 32), noise | 3)
    return b"".join(word.to_bytes(4, "little") for word in words if word & 0x1F != 0x1F)


def assemble(folder, source, isa, *flags):
    path = folder / "code.o"
    command = [ASSEMBLER, f"-march={isa}", *flags, "-o", path]
    subprocess.run(command, input=source, check=True, text=True)
    return path


def compare(folder, code, isa, options=()):
    """GNU's line and ours, wherever they differ."""
    (folder / "code").write_bytes(code)
    path = assemble(folder, f'.incbin "{folder / "code"}"\n', isa)
    command = ["objdump", "-Dz", "-j.text", "--no-show-raw-insn", path]
    command += [f"-M{word}" for word in options]
    output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    lines = re.findall(r"^ *(\w+):\t(.*?)(?: <.*>)?$", output, re.MULTILINE)
    decoder = make_decoder(DecoderSetup(f"riscv:{isa[:4]}", False, options, open_file(path)))
    differences = []
    offset = 0
    for place, expected in lines:
        if offset == len(code):
            break
        length = decoder.decode(code, offset, len(code), offset)
        text = decoder.text.decode() + (f"{decoder.target:x}" if decoder.has_target else "")
        if (offset, text) != (int(place, 16), expected):
            differences.append((code[offset : offset + length][::-1].hex(), expected, text))
        offset += length
    assert offset == len(code)
    return differences
