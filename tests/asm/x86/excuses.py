"""The lines on which pyas deliberately differs from GNU as: docs/internals/rare-differences.md."""

import re

# Who accepts the line, a pattern for "MODE SYNTAX LINE", and the reason.
EXCUSES = (
    (
        "both pyas",
        r"16.*encodekey",
        "GNU gives encodekey an operand-size prefix in 16-bit mode",
    ),
    (
        "GNU",
        r"\w+ intel (\S+ )*(j|call)\w*[wdq] ",
        "GNU takes a direct branch with a suffix in Intel syntax for an indirect one",
    ),
    ("GNU", r".*gather.*\{(1to|sae|r.-sae)", "GNU ignores a broadcast or rounding on a VEX gather"),
    (
        "GNU pyas",
        r".* (r[co][lr]|s[ah][lr]d?)[bwlq]? .*\b[er]?cx\b|.*monitorx? ",
        "GNU checks the size of a fixed register in some forms only",
    ),
    (
        "GNU",
        r".* (movs|cmps|lods|stos|scas|ins|outs|xlat)\w? ",
        "GNU ignores a string operand that the instruction cannot use",
    ),
    ("GNU", r"16 .*bnd", "GNU adds an address-size prefix to MPX instructions unasked"),
    (
        "GNU",
        r".* (l?ret|retf|enter|lcall|ljmp)\w? .*0x\w{5}",
        "GNU cuts an oversized 16-bit operand here",
    ),
    (
        "GNU pyas both",
        r".*(\{store\}|data16|data32|rex\S*) f|\w+ intel f\w+d ",
        "a prefix or suffix that means nothing on an x87 instruction",
    ),
    (
        "GNU",
        r".* (vcvttps2dq|vf\w+s[sd]|(addr\d+) loop[wl]|xrelease xchg|xacquire xchg) ",
        "GNU overlooks that the operands or prefixes disagree",
    ),
    (
        "GNU",
        r".* (v?p(ins|ext)r\w|hreset) .*0xffff",
        "GNU reads a large 8-bit immediate as negative here",
    ),
    ("GNU", r"\w+ intel l?(jmp|call) [a-z]\w*,", "GNU takes a bare symbol for a far segment"),
    (
        "pyas",
        r".*\{store\} loadiwkey|16 intel (call|jmp)d DWORD",
        "a pseudo-prefix or suffix that adds nothing is accepted",
    ),
    ("pyas", r"\w+ intel .*(loop|cxz)\w* offset", "OFFSET is accepted before every branch target"),
)


def excuse(line, setup, expected, actual):
    accepting = "pyas" if expected is None else "GNU" if actual is None else "both"
    for who, pattern, reason in EXCUSES:
        if accepting in who and re.match(pattern, f"{setup.mode} {setup.syntax} {line}"):
            return reason
    return None
