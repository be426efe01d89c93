"""Runs GNU objdump on raw bytes, and compares its lines with the decoder's."""

import subprocess
import tempfile
from pathlib import Path

from binutils.arch.decoder import DecoderSetup
from binutils.arch.x86.decode import make_decoder

MACHINES = {64: "i386:x86-64", 32: "i386", 16: "i8086"}
RECORDED = Path(__file__).with_name("recorded.txt")
# Whatever is left of a sample, the instruction that it starts ends within the padding.
PADDING = b"\x90" * 14


def disassemble(code, machine, options=(), address=0):
    """GNU's (offset, length, text) for each instruction."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "code")
        path.write_bytes(code)
        command = ["objdump", "-Dz", "-b", "binary", "-m", machine, "--no-show-raw-insn"]
        command += [f"--adjust-vma={address}", *(f"-M{word}" for word in options), path]
        output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    rows = [line.split(":\t") for line in output.splitlines() if ":\t" in line]
    offsets = [int(place, 16) - address for place, _ in rows]
    ends = [*offsets[1:], len(code)]
    return [(at, end - at, row[1]) for at, end, row in zip(offsets, ends, rows, strict=True)]


def decoder_for(machine, options=()):
    return make_decoder(DecoderSetup(machine, options=tuple(options)))


def decode_line(decoder, code, offset=0, address=0):
    """Our (length, text), with the target written as GNU writes it for raw bytes."""
    length = decoder.decode(code, offset, len(code), address + offset)
    return length, decoder.text.decode() + (hex(decoder.target) if decoder.has_target else "")


def compare(code, machine, options=(), address=0):
    """The number of GNU's lines, and (bytes, GNU's, ours) for those that differ."""
    return _differences(
        code, disassemble(code, machine, options, address), machine, options, address
    )


def first_lines(samples, machine, options=()):
    """The samples as one piece of code, and GNU's line for the start of each."""
    code = bytearray()
    starts = set()
    for sample in samples:
        starts.add(len(code))
        code += sample + PADDING
    return bytes(code), [line for line in disassemble(code, machine, options) if line[0] in starts]


def compare_samples(samples, machine, options=()):
    """Like `compare`, for the first instruction of each sample."""
    return _differences(*first_lines(samples, machine, options), machine, options, 0)


def _differences(code, lines, machine, options, address):
    decoder = decoder_for(machine, options)
    differences = []
    for offset, length, text in lines:
        ours = decode_line(decoder, code, offset, address)
        if ours != (length, text):
            shown = code[offset : offset + max(length, ours[0]) + 1].hex()
            differences.append((shown, (length, text), ours))
    return len(lines), differences


def compare_cut_short(samples, bits):
    """Like `compare`, where a symbol ends each sample, whole or not."""
    source = "".join(f"s{n}: .byte {','.join(map(str, s))}\n" for n, s in enumerate(samples))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "code.o")
        assemble = ["x86_64-linux-gnu-as", f"--{bits}", "-o", path]
        subprocess.run(assemble, input=source, check=True, text=True)
        command = ["objdump", "-dzw", path]
        output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    decoder = decoder_for(MACHINES[bits])
    differences = []
    for sample, listing in zip(samples, output.split(">:\n")[1:], strict=True):
        _, raw, text = listing.partition("\n")[0].split("\t")
        length = decoder.decode(sample + PADDING * 3, 0, len(sample), 0)
        ours = decoder.text.decode()
        if (length, ours) != (len(raw.split()), text[: len(ours)] if decoder.has_target else text):
            differences.append((sample.hex(), (len(raw.split()), text), (length, ours)))
    return len(samples), differences
