"""Random programs that mix code, data, alignment and options, compared whole with GNU as's objects.

`python -m tests.asm.riscv.programs [COUNT [FIRST_SEED]]`
"""

import random
import sys

from tests.asm.compare import outcome_differences, run_both

_LABELS = [".L1", ".L2", ".L3", ".L4", "plain", "global", "weak"]
_STATEMENTS = """
    nop|nop|add a0, a1, a2|li a0, 0x12345|csrr a0, 3|.insn 0x13
    j @|j @|jal @|beqz a0, @|beqz a0, @|bne a0, a1, @|bltu a0, a1, @ + 2|j outside|bnez a0, .
    call @|tail @|la a0, @|lla a0, @ + 4|lw a0, @|sw a0, @, t0|lui a0, %hi(@)|lw a0, %lo(@)(a0)
    1: auipc a0, %pcrel_hi(@); addi a0, a0, %pcrel_lo(1b)|la.tls.gd a0, thread
    lui a0, %tprel_hi(thread); add a0, a0, tp, %tprel_add(thread); sw a0, %tprel_lo(thread)(a0)
    .byte 1, 2|.half 1|.word @|.word @ - @|.word @ - .|.dword @ - @ + 4|.half @ - outside
    .ascii "ab"|.dtprelword thread + 4|.uleb128 300|.float 1|.fill 2, 2, 1
    .skip 120|.skip 244|.skip 250|.skip 2030|.skip 2040|.skip 4080
    .align 1|.align 2|.align 3|.p2align 4,,6|.balign 8, 0|.balign 32
    .option rvc|.option norvc|.option relax|.option norelax|.option pic|.option arch, +zbb
    .option push; .option norelax; la gp, @; .option pop
    .text|.text|.text|.text 1|.data|.section .more, "ax"|.variant_cc @
"""
_CHOICES = [each for line in _STATEMENTS.strip().splitlines() for each in line.strip().split("|")]
_OPTIONS = [[], [], ["-mno-relax"], ["-fpic"], ["-g"]]


def program(seed):
    """The target, the source and the options."""
    rng = random.Random(seed)
    choices = rng.sample(_CHOICES, rng.randint(4, 30))
    lines = [f"{label}:" for label in _LABELS]
    for template in rng.choices(choices, k=rng.randint(1, 40)):
        first, *rest = template.split("@")
        lines.append(first + "".join(rng.choice(_LABELS) + part for part in rest))
    rng.shuffle(lines)
    lines += [".globl global", ".weak weak", ".section .tbss", ".skip 0x5000", "thread: .skip 8"]
    target = rng.choice(("rv32", "rv64"))
    isa = f"-march={target}{rng.choice(('gc', 'gc', 'g'))}"
    return target, "\n".join(lines), [isa, *rng.choice(_OPTIONS)]


def crowded_branches(seed):
    """Many branches whose targets are at the edge of their reach."""
    rng = random.Random(seed)
    kinds = ["beqz a0, @", "beqz a0, @", "j @", "beq a0, a1, @", "nop", "add a0, a1, a2", "nop"]
    lines, count = [], 400
    for label in range(count):
        lines.append(f".L{label}:")
        for kind in rng.choices(kinds, k=4):
            distance = rng.choice((rng.randint(12, 24), rng.randint(120, 330)))
            target = min(max(label + distance * rng.choice((1, -1)), 0), count - 1)
            lines.append(kind.replace("@", f".L{target}"))
    return "\n".join(lines)


def differences(seed):
    return outcome_differences(*run_both(*program(seed)))


def main(count=1000, first=0):
    seeds = range(int(first), int(first) + int(count))
    failures = [(seed, found) for seed in seeds if (found := differences(seed))]
    for seed, found in sorted(failures, key=lambda pair: len(program(pair[0])[1]))[:5]:
        _, source, options = program(seed)
        print(f"seed {seed}: {' '.join(options)}", source.replace("\n", "; "), *found, sep="\n")
    print(f"{len(failures)} of {count} differ")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
