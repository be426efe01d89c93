"""Where capstone 5 misreads x86 code, or where two spellings have one encoding."""

import re

from binutils.asm.cross_check.sample import Unchecked

# The part that differs, the mnemonic as written and as capstone has it, and the reason.
FAULTS = (
    (
        "operation",
        r"(clui|stui|testui|uiret|senduipi|erets|eretu|rmpquery|rmpupdate|rmpadjust|psmash"
        r"|pvalidate|mcommit|vmgexit|seam\w+|tdcall|[rw][dr]msrlist|wrmsrns|x(sus|res)ldtrk"
        r"|wbnoinvd|hreset|prefetchit[01]|cldemote|rdssp[dq]|bnd\w+) \w+",
        "capstone takes it for the older instruction whose opcode it shares",
    ),
    (
        "operation",
        r"(v\w+)64(x[24])? \1(?:32)(x[48])?",
        "outside 64-bit mode capstone ignores the W bit of this instruction",
    ),
    ("operand size", r"loop\w+ loop\w*", "capstone does not show the size of a loop's counter"),
    ("length", r"ud(0|1|2b)[wlq]? ud[01]", "capstone leaves out the operands of ud0 and ud1"),
    (
        "memory size",
        r"\w+ (v?comis[sd]|clrssbsy|rstorssp|vgf2p8affine\w+|vp?(gather|scatter)\w+)",
        "capstone gives this instruction's memory operand a wrong size",
    ),
    (
        "displacement",
        r"\w+ (vmovq|vgf2p8affine\w+|vp?(gather|scatter)\w+)",
        "capstone mis-scales this instruction's short displacement",
    ),
    (
        "register size|memory size",
        r"(call|jmp)w? (call|jmp)",
        "in 64-bit mode capstone ignores the 66 prefix of a near branch, as Intel's processors do",
    ),
    (
        "register size|operand size",
        r"\w+ (v?movmskp[sd]|v?pmovmskb|v?p(ext|ins)r[bw]|v?extractps|lar|lsl|sldt|str|smsw|tpause"
        r"|umwait)",
        "registers of several sizes have the same encoding here",
    ),
)


def excuse(part: str, written: str, decoded: str) -> None:
    """Raise `Unchecked` if a difference in this part of this instruction is a known one."""
    for parts, mnemonics, reason in FAULTS:
        if re.fullmatch(parts, part) and re.fullmatch(mnemonics, f"{written} {decoded}"):
            raise Unchecked(reason)
