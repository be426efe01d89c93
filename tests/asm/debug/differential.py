"""Compare debug information with GNU's on random sources."""

import argparse
import random
import sys

from tests.asm.compare import TARGETS, differences

_REGISTERS = {
    "x86_64": "%rbp rbx %r12 %rip %xmm3 %st(1) %rflags %fs.base",
    "i386": "%ebp ebx %eip %xmm3 %mm1 %es",
    "rv32": "ra sp s0 x18 fs1 f31",
    "rv64": "ra sp fp x18 fs1 f31",
}
_PATHS = "a.c", "b.h", "src/c.c", "/usr/include/d.h", "/home/e.c", "/home/src/f.c", "/g.c", "../h"


def code(rng, target):
    """Of fixed and of variable size."""
    jump = "beqz a0," if target.startswith("rv") else "jz"
    size = rng.choice((1, 2, 7, 15, 16, 17, 30, 31, 32, 127, 128, 300, 25001, 33000))
    rare = [f".skip {2 * size}", ".p2align 4", ".p2align 2", ".2byte 1", "call far"]
    rare += ["li a0, 0x12345678", "lui a0, 1"] * target.startswith("rv")
    return rng.choice([*rare, f"{jump} start", f"{jump} start", *["nop"] * 6, "ret"])


def frame_rule(rng, target):
    def register():
        return rng.choice([*_REGISTERS[target].split(), "3", "6", "63", "64", "200"])

    offset = rng.choice((8, -8, 16, -16, -24, 0, 1024, -2048))
    return rng.choice(
        [
            f".cfi_def_cfa {register()}, {offset}",
            f".cfi_def_cfa_register {register()}",
            *(f".cfi_{name}_cfa_offset {offset}" for name in ("def", "adjust")),
            *(f".cfi_{kind}offset {register()}, {offset}" for kind in ("", "", "val_", "rel_")),
            f".cfi_register {register()}, {register()}",
            *(f".cfi_{name} {register()}, {register()}" for name in ("restore", "undefined")),
            ".cfi_undefined 1",
            f".cfi_same_value {register()}",
            f".cfi_remember_state; {code(rng, target)}; .cfi_def_cfa_offset 64; .cfi_restore_state",
            ".cfi_escape 0x2e, 16",
            ".cfi_window_save",
            f".cfi_val_encoded_addr {register()}, {rng.choice((0, 0x1B, 3))}, start",
            f".cfi_personality {rng.choice((0x9B, 0, 3))}, {rng.choice(('far', 'start'))}",
            f".cfi_lsda {rng.choice((0x1B, 3, 0))}, start",
            rng.choice((".cfi_signal_frame", ".cfi_return_column 5", ".cfi_personality 0xff")),
            f".cfi_label named{rng.getrandbits(40)}",
        ]
    )


def frames(rng, target):
    sections = rng.choice(("", "", ".debug_frame", ".eh_frame, .debug_frame"))
    lines = [f".cfi_sections {sections}" * bool(sections), "start:"]
    for _ in range(rng.randint(1, 5)):
        lines.append(rng.choice((".text", ".text", ".text 1", '.section .text.more, "ax"')))
        lines.append(".cfi_startproc" + " simple" * (rng.random() < 0.2))
        for _ in range(rng.randint(0, 7)):
            lines.append((frame_rule if rng.random() < 0.6 else code)(rng, target))
        lines.append(".cfi_endproc")
    if sections:  # GNU as would define a label twice, and takes a detour to relative addresses.
        lines = [line for line in lines if not line.startswith((".cfi_label", ".cfi_val_enc"))]
    # In version 4, GNU as gives addresses the size 8 on every target.
    version = rng.choice((0, 0, 0, 1, 3, 4 if "64" in target else 0))
    return lines, [f"--gdwarf-cie-version={version}"] * bool(version)


def section(rng):
    return rng.choice((".text", ".text", ".text 2", '.section .init, "ax"'))


def files(rng, version):
    lines, count = [], rng.randint(1, 4)
    has_zero = rng.random() < 0.4
    for number in range(not has_zero, count + 1):
        may_say_more = has_zero or version == 5
        folder = rng.choice(('"/home" ', '"src" ', "")) * may_say_more
        md5 = f" md5 {rng.getrandbits(128) | 1 << 127:#x}" * (may_say_more and rng.random() < 0.2)
        lines.append(f'.file {number} {folder}"{rng.choice(_PATHS)}"{md5}')
    return lines, count


def locations(rng, target):
    version = rng.choice((0, 0, 2, 3, 4, 5, 5))
    lines, count = files(rng, version)
    lines += ["start:", ".loc_mark_labels 1" * (rng.random() < 0.1)]
    views, line = [], 10  # None in a later subsection, where GNU as miscounts them or fails.
    for _ in range(rng.randint(0, 16)):
        if rng.random() < 0.5:
            label = f"label{len(lines)}:"
            lines.append(rng.choice([section(rng), label, *[code(rng, target)] * 5]))
            # See docs/internals/rare-differences.md.
            lines[-1] += "; nop" * lines[-1].startswith(".skip")
            continue
        line = max(0, line + rng.choice((0, 1, 1, 2, 8, 9, -5, -6, 100, -100)))
        words = [f".loc {rng.randint(1, count)} {line}", rng.choice(("", "0", "3", "300"))]
        flags = (
            "basic_block,prologue_end,epilogue_begin,is_stmt 0,is_stmt 1,isa 2,discriminator 200"
        )
        words += rng.sample(flags.split(","), rng.choice((0, 0, 1, 2)))
        if line and ".text 2" not in lines and rng.random() < 0.4:
            views.append(f".LVU{len(views)}")
            words.append(f"view {views[-1]}")
        elif rng.random() < 0.2:
            words.append("view -0")
        lines.append(" ".join(words))
    if rng.random() < 0.7:
        lines += [".section .debug_info", ".byte 1", *(f".4byte {view}" for view in views)]
    return lines, [f"--gdwarf-{version}"] * bool(version)


def hand_written(rng, target):
    lines = [".macro twice", "nop", "nop", ".endm", "start:"]
    for number in range(rng.randint(0, 14)):
        function = f".type f{number}, @function; f{number}: nop; .size f{number}, . - f{number}"
        others = [
            section(rng),
            ".data",
            "twice",
            ".rept 2\nnop\nnop\n.endr",
            "nop; nop",
            "",
            function,
        ]
        others += [f".globl f{number}; {function}", f'# {number + 1} "{rng.choice(_PATHS)}"']
        others += [".irp x, 1, 2\n\nnop\n.endr", ".cfi_startproc; nop; .cfi_endproc"]
        others += [f".weak f{number}; {function}", f".type f{number}, @function; f{number}:"]
        lines.append(rng.choice(others) if rng.random() < 0.5 else code(rng, target))
    options = [rng.choice(("-g", "--gdwarf-2", "--gdwarf-3", "--gdwarf-4", "--gdwarf-5"))]
    return lines, options + ["--debug-prefix-map", "/home=/away"] * (rng.random() < 0.2)


KINDS = {"frames": frames, "locations": locations, "hand_written": hand_written}


def compare(kind, target, seed):
    """Empty, or a description of the smallest source found that differs."""
    lines, options = KINDS[kind](random.Random(seed), target)
    first = differences(target, "\n".join(lines), options)
    if not first:
        return ""
    for width, index in [(w, i) for w in (1, 2, 1) for i in reversed(range(len(lines)))]:
        shorter = lines[:index] + lines[index + width :]
        found = differences(target, "\n".join(shorter), options)
        if found and found[0].split()[0] == first[0].split()[0] != "only":
            lines = shorter
    found = differences(target, "\n".join(lines), options)
    return "\n".join([f"{kind} {target} seed {seed} {' '.join(options)}", *lines, *found, ""])


def main():
    parser = argparse.ArgumentParser("python -m tests.asm.debug.differential", description=__doc__)
    parser.add_argument("--kinds", nargs="+", default=KINDS)
    parser.add_argument("--targets", nargs="+", default=TARGETS)
    parser.add_argument("--count", type=int, default=200, help="for each kind and target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--stop", type=int, default=5, help="after so many differences")
    arguments = parser.parse_args()
    runs = wrong = 0
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        for kind in arguments.kinds:
            for target in arguments.targets if wrong < arguments.stop else ():
                runs += 1
                if report := compare(kind, target, seed):
                    wrong += 1
                    print(report, flush=True)
    print(f"{wrong} of {runs} sources differ")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
