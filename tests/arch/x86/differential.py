"""Compares the x86 decoder with GNU objdump at length, or records what the tests expect.

python -m tests.arch.x86.differential            the whole opcode space, and random bytes
python -m tests.arch.x86.differential FILE...    every section of these ELF files, as code
python -m tests.arch.x86.differential --record   rewrite recorded.txt from GNU's output
"""

import argparse
import random
from itertools import product
from pathlib import Path

from elftools.elf.elffile import ELFFile

from tests.arch.x86 import gnu, samples

SYNTAXES = ("att", "intel")


def report(title, outcome, shown):
    total, differences = outcome
    share = 100 * (total - len(differences)) / total
    print(f"{title:48} {total:9,} lines {len(differences):4} differ {share:9.4f}%", flush=True)
    for difference in differences[:shown]:
        print("   ", *difference)


def sweep_opcodes(seed, shown):
    for (bits, machine), syntax in product(gnu.MACHINES.items(), SYNTAXES):
        rng = random.Random(seed)
        outcome = gnu.compare(rng.randbytes(500_000), machine, [syntax])
        report(f"{bits} {syntax} random bytes", outcome, shown)
        enumerated = (sample for space in samples.SPACES for sample in space(rng, bits))
        outcome = gnu.compare_samples(enumerated, machine, [syntax])
        report(f"{bits} {syntax} opcode space", outcome, shown)


def sweep_file(path, shown):
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        code = b"".join(section.data() for section in elf.iter_sections("SHT_PROGBITS"))
    for syntax in SYNTAXES:
        outcome = gnu.compare(code, gnu.MACHINES[elf.elfclass], [syntax])
        report(f"{path.name} {elf.elfclass} {syntax}", outcome, shown)


def record():
    rows = []
    for bits, machine in gnu.MACHINES.items():
        rng = random.Random(bits)
        chosen = [samples.encode(form, rng, 0) for form in samples.all_forms()]
        if bits != 64:
            chosen = rng.sample(chosen, 200)
        chosen += rng.sample(list(samples.prefix_space(rng, bits)), 200)
        code, att = gnu.first_lines(chosen, machine, ["att"])
        _, intel = gnu.first_lines(chosen, machine, ["intel"])
        for (offset, length, text), (_, _, intel_text) in zip(att, intel, strict=True):
            # Some of what follows an instruction can decide how it is shown.
            raw, rest = code[offset : offset + length], code[offset + length : offset + 24]
            alone = gnu.decode_line(gnu.decoder_for(machine), raw, 0, offset)
            after = "" if alone == (length, text) else rest.hex()
            rows.append(f"{bits}\t{offset:x}\t{raw.hex()}\t{after}\t{text}\t{intel_text}\n")
    gnu.RECORDED.write_text("".join(rows))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="differences to list for each run")
    arguments = parser.parse_args()
    if arguments.record:
        record()
    elif not arguments.files:
        sweep_opcodes(arguments.seed, arguments.show)
    for path in arguments.files:
        sweep_file(path, arguments.show)


if __name__ == "__main__":
    main()
