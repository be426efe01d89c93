"""From capstone's ARM and Thumb text to GNU's."""

import re

from binutils.arch.capstone_decoder import Line, in_decimal, signed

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
_REGISTER_LIST = re.compile(r"\{([sd]\d+), (?:[sd]\d+, )*([sd]\d+)\}")
_SHIFTS = ("lsl", "lsr", "asr", "ror")
_NARROW_TRANSFER = re.compile(r"(ldr|str)[bh]?")
# GNU marks the 32-bit Thumb encodings of these with ".w".
_MARKED_WIDE = re.compile(
    r"(and|bic|orr|eor|ad[cd]|sbc|sub|mov|mvn|lsl|lsr|asr|ror)s?|tst|cm[pn]|mul|(ldr|str)(s?[bh])?"
    r"|(ld|st)mia|[su]xt[bh]|rev(16|sh)?|nop"
)
_WITHOUT_COMMENT = re.compile(r"v(?!ldr|str|mov).*|[su]bfx|bf[ci]|[su]sat|dbg")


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

    def commented(self, below: int = -16) -> Line:
        """A number that is not small is repeated in hexadecimal."""
        found = _LAST_IMMEDIATE.search(self.operands)
        if found is None or below <= int(found[1]) <= 32 or _WITHOUT_COMMENT.fullmatch(self.stem):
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
    if text.stem.startswith("v"):
        _vector(text, word)
    if not thumb and text.stem in ("ldrd", "strd"):
        text.operands = re.sub(r", \w+", "", text.operands, count=1)
    if literal := _LITERAL.search(text.operands):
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
    text.operands = _REGISTER_LIST.sub(r"{\1-\2}", text.operands).replace("apsr_", "APSR_")
    if text.stem in ("vcmp", "vcmpe"):
        text.operands = text.operands.replace("#0", "#0.0")
    elif text.stem == "vmov" and word & 0x0FB00EF0 == 0x0EB00A00:
        register, _, number = text.operands.partition(", #")
        code = word >> 12 & 0xF0 | word & 15
        bits = (code & 0x80) << 24 | (0x3E000000 if code & 0x40 else 1 << 30) | (code & 63) << 19
        digits = 7 if float(number) * 8 % 1 else 1 if float(number) * 2 % 1 == 0 else 3
        text.operands = f"{register}, #{code}\t@ {bits:#010x} {float(number): .{digits}f}"


def _arm(text: _Text, word: int, address: int) -> Line:
    if word == 0xE1A00000:
        return "nop\t\t\t@ (mov r0, r0)", None, ""
    if text.stem == "svc":
        text.operands = f"{word & 0xFFFFFF:#010x}"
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
    if text.suffix in ("", ".w"):
        text.suffix = ".w" if _MARKED_WIDE.fullmatch(text.stem) else ""
    text.change_immediate(is_signed=False)
    if stem in ("ldrd", "strd"):
        found = _LAST_IMMEDIATE.search(text.operands)
        distance = abs(int(found[1])) if found else 0
        return text.line(f"\t@ {distance:#x}" if distance > 32 else "")
    # Only the 12-bit offsets of loads and stores get a comment.
    return text.line() if "[" in text.operands and not word >> 23 & 1 else text.commented()
