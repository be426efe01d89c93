"""Check every form of the RISC-V tables against GNU as and capstone.

`python -m tests.asm.riscv.differential [STATEMENTS_A_FORM [SEED [ISA...]]]`
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import binutils
from binutils.asm import pipeline
from binutils.asm.assembler import MAX_MESSAGES
from binutils.asm.cross_check.source import Checker
from binutils.asm.errors import AssemblyError
from binutils.asm.options import Options
from binutils.asm.riscv.extensions import parse_extensions
from tests.arch.riscv.gnu import ASSEMBLER, EVERYTHING, IN_INTEGER_REGISTERS
from tests.asm.compare import object_differences
from tests.asm.riscv.statements import all_spellings, fitting_operands, mutated, statement

EDITION = "20191213"
_TAILS = (EVERYTHING, EVERYTHING.replace("qc", "q"), IN_INTEGER_REGISTERS, "i")
ISAS = [base + tail for base in ("rv32", "rv64") for tail in _TAILS] + ["rv32ec"]
_BATCH = 4000
_FAULTS_OF_GNU = re.compile(
    # On RV32 it cannot write such an address in a relocation, and gives up on the whole file.
    r"((c\.)?[bj]|call|tail|\.insn (s?b|u?j|c[bj]) ).*0xf{6}[ef][0f](, .*)?"
    # It adds the register's name to the symbol table.
    r"|jalr \w+, \(\w+\)"
)
# Everywhere, an offset of zero may be written or left out, and a number may be an expression.
LENIENT = re.compile(r"th\..* (0\(|\(4\)$)|\.insn c[ls] .* \(")


def generate(isa, count, seed):
    """Forms that the ISA lacks get one statement each, which must be refused."""
    rng = random.Random(seed)
    extensions = parse_extensions(isa, EDITION).names
    lines = []
    for mnemonic, spelling in all_spellings():
        is_offered = spelling.is_offered(extensions)
        for _ in range(count if is_offered else 1):
            operands = fitting_operands(mnemonic, spelling.form, extensions, rng)
            lines.append(statement(mnemonic, operands))
            if is_offered:
                lines.append(statement(mnemonic, mutated(mnemonic, operands, rng)))
    return [line for line in dict.fromkeys(lines) if not _FAULTS_OF_GNU.fullmatch(line)]


def _flags(isa):
    return [f"-march={isa}", f"-misa-spec={EDITION}"]


def _source(lines):
    return "".join(f"line{number}: {line}\n" for number, line in enumerate(lines))


def run_gnu(isa, lines):
    """The object, or the lines that are refused."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gnu.o")
        command = [ASSEMBLER, *_flags(isa), "-o", path]
        done = subprocess.run(command, input=_source(lines), capture_output=True, text=True)
        refused = {lines[int(n) - 1] for n in re.findall(r":(\d+): Error", done.stderr)}
        assert refused or done.returncode == 0, done.stderr[-500:]
        return (None if refused else path.read_bytes()), refused


def run_ours(isa, lines, checker=None):
    asm = pipeline.prepare(Options("riscv", _flags(isa)))
    asm.statement_observers += [checker] if checker else []
    try:
        return b"".join(pipeline.assemble(asm, [("lines", _source(lines))])), set()
    except AssemblyError as failure:
        return None, {lines[error.line - 1] for error in failure.errors}


def _sift(run, isa, lines):
    """The lines that are taken. Some errors only show once the others are gone."""
    while refused := run(isa, lines)[1]:
        lines = [line for line in lines if line not in refused]
    return lines


def _code_by_line(data, lines):
    elf = binutils.open_elf(data)
    code = elf.sections[1].data()
    starts = [symbol.value for symbol in elf.symbols if symbol.name.startswith("line")]
    ends = [*starts[1:], len(code)]
    return [code[start:end].hex() for start, end in zip(starts, ends, strict=True)]


def check(isa, lines, counts):
    """What differs, as lines of text. `counts` is added to."""
    taken = _sift(run_gnu, isa, lines)
    refused = sorted(set(lines) - set(taken))
    faults = []
    for start in range(0, len(refused), MAX_MESSAGES):
        lenient = _sift(run_ours, isa, refused[start : start + MAX_MESSAGES])
        faults += [f"only GNU refuses: {line}" for line in lenient if not LENIENT.match(line)]
        counts["taken on purpose, though GNU refuses"] += sum(
            map(bool, map(LENIENT.match, lenient))
        )
        counts["refused by both"] -= len(lenient)
    counts["refused by both"] += len(refused)
    checker = Checker()
    actual, strict = run_ours(isa, taken, checker)
    if strict:
        return faults + [f"only pyas refuses: {line}" for line in strict]
    expected = run_gnu(isa, taken)[0]
    if found := object_differences(expected, actual):
        rows = zip(taken, _code_by_line(expected, taken), _code_by_line(actual, taken), strict=True)
        faults += [f"{line}: GNU {a}, pyas {b}" for line, a, b in rows if a != b] or found
    else:
        counts["equal to GNU's"] += len(taken)
    result = checker.result
    counts["capstone agrees"] += result.agreed["capstone"]
    counts.update(f"excused: {each.cause}" for each in result.unchecked if each.judge == "capstone")
    return faults + result.errors()


def check_all(isa, count, seed, counts):
    lines = generate(isa, count, seed)
    batches = (lines[start : start + _BATCH] for start in range(0, len(lines), _BATCH))
    return [fault for batch in batches for fault in check(isa, batch, counts)]


def main(count=20, seed=0, *isas):
    counts, total = Counter(), 0
    for isa in isas or ISAS:
        faults = check_all(isa, int(count), int(seed), counts)
        total += len(faults)
        print(f"{isa[:24]}: {len(faults)} faults", *faults[:40], sep="\n  ")
    for name, number in counts.most_common():
        print(f"{number:9,} {name}")
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
