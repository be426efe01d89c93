"""Lines to assemble: every form of the tables as the disassembler writes it, and mutations."""

import re

from binutils.arch.x86 import forms
from binutils.arch.x86.tables import all_forms
from binutils.asm.characters import split_operands
from tests.arch.x86.gnu import MACHINES, PADDING, decoder_for
from tests.arch.x86.samples import encode

_REGISTERS = (
    "al cl ah sil r9b ax dx si r10w eax ecx ebx r11d rax rcx rbx r12 ds fs cs cr0 cr8 dr1 st st(2)"
    " mm1 xmm0 xmm9 xmm20 ymm2 ymm25 zmm3 k1 bnd1 tmm1"
)
_NUMBERS = (
    "0 1 3 -1 127 128 255 256 -128 -129 0x7fff 0xffff 0x10000 0x7fffffff 0xffffffff 0x123456789"
)
_SIZES = ("byte", "word", "dword", "fword", "qword", "tbyte", "xmmword", "ymmword", "zmmword")
_PREFIXES = (
    "lock rep repnz bnd notrack xacquire xrelease fs cs data16 data32 addr16 addr32 rex rex.w rex.b"
    " {load} {store} {disp8} {disp16} {disp32} {vex} {vex3} {evex} {rex}"
)
_MARKS = ("{%k2}", "{%k3}{z}", "{z}", "{1to2}", "{1to4}", "{1to8}", "{1to16}", "{1to32}")
# Bytes that are no instruction, and prefixes that do nothing.
_USELESS = re.compile(r"[({-]bad|\?|^(\{\w+\} )?(rex|data|addr|[c-gs]s |rep)")
_BASES = {64: ("rax", "rbp", "r12", "ebx"), 32: ("eax", "esp", "bx"), 16: ("bx", "bp", "esi")}


def assemblable_forms():
    return [form for form in all_forms() if not form.flags & forms.ALIAS]


def form_lines(rng, setup, copies, chosen=None):
    """(form, line) pairs. The operands come from decoding random bytes of the form."""
    syntax = ["intel"] if setup.syntax == "intel" else []
    decoders = [decoder_for(MACHINES[setup.bits], syntax + more) for more in ([], ["suffix"])]
    prefixes = [b""] * 5 + [b"\x66", b"\x66", b"\x67", b"\x64"]
    for form in chosen or assemblable_forms():
        found = 0
        for _ in range(100 * copies):
            decoder = decoders[not syntax and form.suffix > 0 and rng.random() < 0.3]
            code = encode(form, rng, rng.choice((0, 0.3, 0.7)))
            if (
                setup.bits == 64
                and not form.encoding.startswith(("VEX", "EVEX", "XOP"))
                and rng.random() < 0.4
            ):
                code = _with_rex(code, rng)
            decoder.decode(rng.choice(prefixes) + code + PADDING, 0, len(code) + 1, 0)
            line = decoder.text.decode().partition("#")[0]
            if repr(decoder.fields.form) == repr(form) and _is_useful(line, setup):
                is_branch = decoder.has_target and not decoder.text.endswith(b"# ")
                line += rng.choice((".+9", ".-100", ".+0x400", "away")) if is_branch else ""
                yield form, " ".join(re.sub(r"\(\w+ only\)", "", line).split())
                found += 1
                if found == copies:
                    break


def _is_useful(line, setup):
    """XOP's bits can name high registers in any mode, where those names are mere symbols."""
    return not (_USELESS.search(line) or (setup.bits < 64 and re.search(r"\br(8|9|1\d)", line)))


def _with_rex(code, rng):
    start = len(code) - len(code.lstrip(b"\x66\xf2\xf3\x9b"))
    if code[start] == 0x48:
        return code[:start] + bytes([0x48 + rng.randrange(8)]) + code[start + 1 :]
    return code[:start] + bytes([0x40 + rng.randrange(16)]) + code[start:]


def mutate(rng, line, setup):
    """One change, which more often than not makes the line wrong."""
    head, text = re.fullmatch(r"((?:\{\w+\} )?\S+) ?(.*)", line).groups()
    operands = split_operands(text)
    place = rng.randrange(len(operands)) if operands else 0
    choice = rng.randrange(12)
    if choice == 0:
        head = f"{rng.choice(_PREFIXES.split())} {head}"
    elif choice == 1:
        head += rng.choice("bwlqdxys")
    elif choice == 2 and head[-1] in "bwlqxyzst":
        head = head[:-1]
    elif choice == 2 or not operands:
        operands.insert(place, _operand(rng, setup))
    elif choice == 3:
        del operands[place]
    elif choice == 4:
        rng.shuffle(operands)
    elif choice == 5 and head.startswith(("v", "{")):
        operands[place] += rng.choice(_MARKS)
    elif choice == 6 and head.startswith(("v", "{")):
        operands.insert(rng.randrange(len(operands) + 1), rng.choice(("{sae}", "{ru-sae}")))
    elif choice == 7 and "PTR" in text:
        size = rng.choice(("", "", "", *(f"{size} ptr " for size in _SIZES)))
        operands = [re.sub(r"\w+ PTR ", size, operand) for operand in operands]
    else:
        operands[place] = _operand(rng, setup)
    if re.match(r"j|call|loop|xbegin", head) and re.fullmatch(r"[-\dx]\w*", ",".join(operands)):
        return line  # Whether an absolute target is in reach depends on the line's place.
    return f"{head} {','.join(operands)}".strip()


def _operand(rng, setup):
    is_intel = setup.syntax == "intel"
    choice = rng.randrange(10)
    if choice < 6:
        return "%" * (not is_intel) + rng.choice(_REGISTERS.split())
    if choice < 8:
        number = rng.choice([*_NUMBERS.split(), "offset away" if is_intel else "away"])
        return "$" * (not is_intel) + number
    base = rng.choice(_BASES[setup.bits])
    displacement = rng.choice(("0", "64", "-256", "away"))
    return f"[{base}+{displacement}]" if is_intel else f"{displacement}(%{base})"
