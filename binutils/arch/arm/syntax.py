"""From capstone's ARM and Thumb text to GNU's."""

import re
import struct

from binutils.arch.capstone_decoder import Line, in_decimal
from binutils.arch.numbering import signed

CONDITIONS = "eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"
# Capstone's names for r9 to r15, and those of each choice that `-M` offers.
_HIGH_REGISTERS = ("sb", "sl", "fp", "ip", "sp", "lr", "pc")
REGISTER_NAMES = {
    "reg-names-gcc": "r9 sl fp ip sp lr pc",
    "reg-names-std": "r9 r10 r11 r12 sp lr pc",
    "reg-names-raw": "r9 r10 r11 r12 r13 r14 r15",
}

_HIGH_REGISTER = re.compile(rf"\b({'|'.join(_HIGH_REGISTERS)})\b")
# A mnemonic's stem, its condition, and what follows a dot. Some stems only seem to have one.
_MNEMONIC = re.compile(
    r"(teq|svc|hvc|\w*ml[as]l?s?|(?:mov|ad[cd]|sbc|rsc|bic|lsl|\w*mull?)s|vsel\w\w"
    rf"|va?c(?:eq|ge|gt|le|lt)|hlt|\w+?)({CONDITIONS}|hs|lo)?(\..*)?"
)
_CONDITION_NAMES = {"hs": "cs", "lo": "cc"}
_BRANCHES = ("b", "bl", "blx", "cbz", "cbnz")
_LITERAL = re.compile(r"\[pc(?:, #(-?\d+))?\]$")
_LAST_IMMEDIATE = re.compile(r"(?<![a-z] )#(-?\d+)(\]?!?)$")
_COPROCESSOR = re.compile(r"(mcrr?|mrr?c|cdp|ldc|stc)2?l?")
_REGISTER_LIST = re.compile(r"\{([^}]*)\}")
_WITH_PATTERN = ("vmov", "vmvn", "vorr", "vbic")
_ROTATED = re.compile(r"#(\d+), #(\d+)$")
_SPECIAL_REGISTER = re.compile(r"\b(\w*ps[rp]|msp|\w+mask|basepri(_max)?|control)(?![a-z])")
_BARRIERS = {0xF00000: "\t@ IMB", 0xF00001: "\t@ IMBRange"}
_SHIFTS = ("lsl", "lsr", "asr", "ror")
_NARROW_TRANSFER = re.compile(r"(ldr|str)[bh]?")
# GNU marks the 32-bit Thumb encodings of these with ".w".
_MARKED_WIDE = re.compile(
    r"(and|bic|orr|eor|ad[cd]|sbc|sub|mov|mvn|lsl|lsr|asr|ror)s?|tst|cm[pn]|mul|(ldr|str)(s?[bh])?"
    r"|(ld|st)mia|[su]xt[bh]|rev(16|sh)?|nop"
)
_WITHOUT_COMMENT = re.compile(r"v(?!ldr|str|q?shl|sli).*|[su]bfx|bf[ci]|[su]sat|dbg")


class _Text:
    """An instruction's text in the making."""

    def __init__(self, mnemonic: str, operands: str) -> None:
        found = _MNEMONIC.fullmatch(mnemonic)
        self.stem, condition, self.suffix = found.groups("") if found else (mnemonic, "", "")
        self.condition = _CONDITION_NAMES.get(condition, condition)
        self.operands = in_decimal(operands)

    def line(self, comment: str = "", target: int | None = None, tail: str = "") -> Line:
        text = f"{self.stem}{self.condition}{self.suffix}\t{self.operands}"
        return text + comment if comment or target is not None else text.rstrip(), target, tail

    def commented(self) -> Line:
        """A number that is not small is repeated in hexadecimal."""
        found = _LAST_IMMEDIATE.search(self.operands)
        if found is None or -16 <= int(found[1]) <= 32 or _WITHOUT_COMMENT.fullmatch(self.stem):
            return self.line()
        return self.line(f"\t@ {int(found[1]) & 0xFFFFFFFF:#x}")

    def change_immediate(self, is_signed: bool) -> None:
        found = _LAST_IMMEDIATE.search(self.operands)
        if found and "[" not in self.operands and not self.stem.startswith("v"):
            value = signed(int(found[1]), 32) if is_signed else int(found[1]) & 0xFFFFFFFF
            self.operands = f"{self.operands[: found.start()]}#{value}"


class Speller:
    def __init__(self, naming: str) -> None:
        self._names = dict(zip(_HIGH_REGISTERS, REGISTER_NAMES[naming].split(), strict=True))

    def respell(self, mnemonic: str, operands: str, word: int, address: int, thumb: bool) -> Line:
        if not mnemonic:
            digits = 4 if thumb and word <= 0xFFFF else 8
            return f"\t\t@ <UNDEFINED> instruction: 0x{word:0{digits}x}", None, ""
        parsed = _Text(mnemonic, operands)
        spell = _arm if not thumb else _narrow_thumb if word <= 0xFFFF else _wide_thumb
        text, target, tail = _shared(parsed, word, address, thumb) or spell(parsed, word, address)
        return _HIGH_REGISTER.sub(lambda name: self._names[name[0]], text), target, tail


def _shared(text: _Text, word: int, address: int, thumb: bool) -> Line | None:
    """What ARM and Thumb spell alike."""
    narrow = thumb and word <= 0xFFFF
    if text.stem in _BRANCHES and "#" in text.operands:
        text.operands, _, target = text.operands.rpartition("#")
        text.suffix = ".n" if narrow and text.stem == "b" else text.suffix
        return text.line(target=int(target))
    if _COPROCESSOR.fullmatch(text.stem):
        return _coprocessor(text)
    if text.stem == "vmov" and "#" in text.operands and text.suffix.startswith(".f"):
        return _float_constant(text, word)
    if text.suffix.startswith(".i") and text.stem in _WITH_PATTERN and "#" in text.operands:
        return _vector_constant(text)
    if text.stem.startswith("v"):
        _vector(text, word)
    if not thumb and text.stem in ("ldrd", "strd"):
        text.operands = re.sub(r", \w+", "", text.operands, count=1)
    if literal := _LITERAL.search(text.operands):
        if thumb and text.stem.startswith("ldr"):
            text.operands = text.operands.replace(", #-0]", "]")
        place = (address + 4 & ~3 if thumb else address + 8) + int(literal[1] or 0)
        return text.line("\t@ (", place, ")") if narrow else text.line("\t@ ", place)
    return None


def _coprocessor(text: _Text) -> Line:
    operands = re.sub(r"\bc(?=\d)", "cr", text.operands[1:]).replace("apsr_", "APSR_")
    if text.stem.startswith(("ldc", "stc")):
        text.operands = operands
        return text.commented()
    text.operands = re.sub(r"#(\d+)$", r"{\1}", operands).replace("#", "")
    return text.line()


def _vector(text: _Text, word: int) -> None:
    operands = _REGISTER_LIST.sub(_register_list, text.operands)
    text.operands = operands.replace("apsr_", "APSR_").replace(":", " :")
    if text.stem in ("vcmp", "vcmpe"):
        text.operands = text.operands.replace("#0", "#0.0")
    elif text.stem == "vext":  # Its position counts in bytes.
        text.suffix, text.operands = ".8", f"{text.operands.partition('#')[0]}#{word >> 8 & 15}"
    elif text.stem == "vshl":
        text.suffix = text.suffix.replace(".i", ".s")


def _register_list(found: re.Match[str]) -> str:
    names = found[1].split(", ")
    numbers = [int(number) for number in re.findall(r"[sd](\d+)(?!\d|\[\d)", found[1])]
    if len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{{{names[0]}-{names[-1]}}}"
    return f"{{{','.join(names)}}}"


def _vector_constant(text: _Text) -> Line:
    register, _, number = text.operands.partition(", #")
    digits = int(text.suffix[2:]) // 4
    if digits == 16:
        text.operands = f"{register}, #{int(number):#018x}"
        return text.line()
    text.operands = f"{register}, #{signed(int(number), 32)}"
    return text.line(f"\t@ 0x{int(number):0{digits}x}")


def _float_constant(text: _Text, word: int) -> Line:
    register, _, number = text.operands.partition(", #")
    value = float(number)
    bits = int.from_bytes(struct.pack(">f", value), "big")
    if word >> 24 & 15 != 14:
        text.operands = f"{register}, #{value:.7g}"
        return text.line(f"\t@ {bits:#010x}")
    text.operands = f"{register}, #{word >> 12 & 0xF0 | word & 15}"
    digits = 7 if value * 8 % 1 else 3 if value * 2 % 1 else 1
    return text.line(f"\t@ {bits:#010x} {value: .{digits}f}")


def _arm(text: _Text, word: int, address: int) -> Line:
    if word == 0xE1A00000:
        return "nop\t\t\t@ (mov r0, r0)", None, ""
    if text.stem == "svc":
        text.operands = f"{word & 0xFFFFFF:#010x}"
        return text.line(_BARRIERS.get(word & 0xFFFFFF, ""))
    elif word & 0x0FFF0FFF in (0x052D0004, 0x049D0004):
        number = word >> 12 & 15
        name = f"r{number}" if number < 9 else _HIGH_REGISTERS[number - 9]
        text.stem, text.operands = "pop" if word >> 20 & 1 else "push", f"{{{name}}}"
        load, store = (
            f"ldr{text.condition} {name}, [sp], #4",
            f"str{text.condition} {name}, [sp, #-4]!",
        )
        return text.line(f"\t\t@ ({load if word >> 20 & 1 else store})")
    elif text.stem == "stm" and "!" in text.operands:
        text.stem = "stmia"
    elif text.stem == "nop":
        text.operands = "{0}"
    elif text.stem in ("mrs", "msr"):
        text.operands = _SPECIAL_REGISTER.sub(lambda name: name[0].upper(), text.operands)
        text.operands = text.operands.replace("APSR_nzcvq", "CPSR_f").replace("APSR", "CPSR")
    if rotated := _ROTATED.search(text.operands):
        value, count = int(rotated[1]), int(rotated[2])
        text.operands = f"{text.operands[: rotated.start()]}#{value}, {count}"
        value = (value | value << 32) >> count & 0xFFFFFFFF
        return text.line("" if -16 <= signed(value, 32) <= 32 else f"\t@ {value:#x}")
    text.operands = text.operands.replace(" ^", "^")
    text.change_immediate(is_signed=True)
    return text.commented()


def _narrow_thumb(text: _Text, word: int, address: int) -> Line:
    stem = text.stem
    if word == 0x46C0:
        return "nop\t\t\t@ (mov r8, r8)", None, ""
    if stem == "adr":
        register, _, distance = text.operands.partition(", #")
        text.stem, text.operands = "add", f"{register}, pc, #{distance}"
        return text.line(f"\t@ (adr {register}, ", (address + 4 & ~3) + int(distance), ")")
    if _NARROW_TRANSFER.fullmatch(stem) and text.operands.count(",") == 1:
        text.operands = text.operands[:-1] + ", #0]"
    elif stem in ("ldm", "stm"):
        text.stem += "ia"
    elif stem in ("rsb", "rsbs"):
        text.stem, text.operands = stem.replace("rsb", "neg"), text.operands.removesuffix(", #0")
    elif stem in ("mul", "muls") or word & 0xFF78 == 0x4468:
        text.operands = text.operands.rpartition(",")[0]
    elif stem.startswith("it"):
        text.operands = _CONDITION_NAMES.get(text.operands, text.operands)
    elif stem == "bkpt":
        text.operands = f"{word & 255:#06x}"
    elif stem == "svc":
        text.operands = str(word & 255)
        return text.line(f"\t@ {word & 255:#x}" if word & 255 > 32 else "")
    elif stem == "trap":
        text.stem, text.operands = "udf", "#254"
    return text.commented()


def _wide_thumb(text: _Text, word: int, address: int) -> Line:
    stem = text.stem
    if stem in ("push", "pop") and word >> 28 == 0xE:
        text.stem, text.operands = "stmdb" if stem == "push" else "ldmia", "sp!, " + text.operands
    elif stem in ("ldm", "stm"):
        text.stem += "ia"
    elif stem[:3] in _SHIFTS and "#" in text.operands:
        text.stem, text.operands = "mov" + stem[3:], text.operands.replace("#", f"{stem[:3]} #")
    elif stem[:3] == "rrx":
        text.stem, text.operands = "mov" + stem[3:], text.operands + ", rrx"
    elif stem in ("mrs", "msr"):
        text.operands = _SPECIAL_REGISTER.sub(lambda name: name[0].upper(), text.operands)
    if text.suffix in ("", ".w"):
        text.suffix = ".w" if _MARKED_WIDE.fullmatch(text.stem) else ""
    text.change_immediate(is_signed=False)
    if stem in ("ldrd", "strd"):
        found = _LAST_IMMEDIATE.search(text.operands)
        distance = abs(int(found[1])) if found else 0
        return text.line(f"\t@ {distance:#x}" if distance > 32 else "")
    # Only the 12-bit offsets of loads and stores get a comment.
    is_short = "[" in text.operands and not word >> 23 & 1 and not stem.startswith("v")
    return text.line() if is_short else text.commented()
