"""What may surround a mnemonic and its operands: prefixes, pseudo-prefixes, masks and hints."""

from typing import cast

from binutils.arch.x86 import registers, request
from binutils.arch.x86.recipes import Recipe
from binutils.arch.x86.request import Mode, Operand, Request
from binutils.asm.characters import name_end
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr
from binutils.asm.x86.dialect import Syntax
from binutils.asm.x86.settings import Settings
from binutils.suggestions import suggestion

_SEGMENTS = {"es": 0x26, "cs": 0x2E, "ss": 0x36, "ds": 0x3E, "fs": 0x64, "gs": 0x65}
_SEGMENTS |= {"ht": 0x3E, "hnt": 0x2E, "notrack": 0x3E}
_REPEATS = dict.fromkeys(("rep", "repe", "repz", "xrelease"), 0xF3)
_REPEATS |= dict.fromkeys(("repne", "repnz", "xacquire", "bnd"), 0xF2)
_DATA = {"data16": 16, "word": 16, "data32": 32, "dword": 32}
_ADDRESS = {"addr16": 16, "aword": 16, "addr32": 32, "adword": 32}


def _rex_names() -> dict[str, int]:
    names = {}
    for bits in range(16):
        for start, parts in ("rex.", "wrxb"), ("rex", ("64", "x", "y", "z")):
            name = start + "".join(part for place, part in enumerate(parts) if bits & 8 >> place)
            names[name.rstrip(".")] = request.REX | bits
    return names


_REX = _rex_names()
PREFIXES = frozenset(("lock", "wait", *_SEGMENTS, *_REPEATS, *_DATA, *_ADDRESS, *_REX))

# A pseudo-prefix sets fields of the request.
_PSEUDO: dict[str, dict[str, int]] = {
    "disp8": {"displacement_size": 1},
    "disp16": {"displacement_size": 2},
    "disp32": {"displacement_size": 4},
    "load": {"direction": request.LOAD},
    "store": {"direction": request.STORE},
    "vex": {"families": request.VEX, "long_vex": False},
    "vex2": {"families": request.VEX, "long_vex": False},
    "vex3": {"families": request.VEX, "long_vex": True},
    "evex": {"families": request.EVEX},
    "rex": {"wants_rex": True},
    "nooptimize": {},
}
_ENDINGS = {"s": {"direction": request.SWAP}, "d8": _PSEUDO["disp8"], "d32": _PSEUDO["disp32"]}
_HINTS = {",pt": "ht", ",pn": "hnt"}
_ROUNDINGS = {"rn-sae": 0, "rd-sae": 1, "ru-sae": 2, "rz-sae": 3, "sae": request.ONLY_SAE}
_BROADCASTS = {f"1to{count}": count for count in (2, 4, 8, 16, 32)}
_MOST_PREFIXES = 32


def take_prefixes(wanted: Request, text: str, mode: Mode, settings: Settings) -> str:
    """Leave the last word in `wanted` as its mnemonic, and return the operands."""
    name = wanted.mnemonic
    while (name in PREFIXES and text) or (not name and text.startswith("{")):
        if len(wanted.prefixes) > _MOST_PREFIXES:
            raise SourceError(f"an instruction can have at most {_MOST_PREFIXES} prefixes")
        if not name:
            text = _take_pseudo_prefix(wanted, text, mode)
        elif name != "lock" or not settings.omits_lock:
            _add_prefix(wanted, name, mode.bits)
        text = text.removeprefix("/").lstrip()
        end = name_end(text, 0)
        name, text = text[:end].lower(), text[end:].lstrip()
    if not name:
        raise SourceError("expected an instruction" + (f" before '{text}'" if text else ""))
    if name in ("xcrypt", "xstore") and text.startswith("-"):
        name, text = name + text.lower(), ""
    stem, dot, ending = name.rpartition(".")
    if dot and ending in _ENDINGS:
        name = stem
        _prefer(wanted, _ENDINGS[ending])
    if text[:3] in _HINTS and name.startswith(("j", "loop")):
        _add_prefix(wanted, _HINTS[text[:3]], mode.bits)
        text = text[3:].lstrip()
    wanted.mnemonic = name
    return text


def _take_pseudo_prefix(wanted: Request, text: str, mode: Mode) -> str:
    name, closed, rest = text[1:].partition("}")
    name = name.lower()
    if not closed or name not in _PSEUDO:
        raise SourceError(f"unknown pseudo-prefix '{{{name}}}'{suggestion(name, _PSEUDO)}")
    if name == "rex" and mode.bits < 64:
        raise SourceError("'{rex}' exists only in 64-bit mode")
    _prefer(wanted, _PSEUDO[name])
    return rest


def _prefer(wanted: Request, fields: dict[str, int]) -> None:
    wanted.prefixes.append("{}")
    for field, value in fields.items():
        setattr(wanted, field, value)


def _add_prefix(wanted: Request, name: str, bits: int) -> None:
    wanted.prefixes.append(name)
    if name in _REX:
        exists, is_twice = bits == 64, bool(wanted.rex & _REX[name] & 15)
        wanted.rex |= _REX[name]
    else:
        field, value, exists = _meaning(name, bits)
        is_twice = bool(getattr(wanted, field))
        setattr(wanted, field, value)
    if not exists:
        raise SourceError(f"the prefix '{name}' cannot be used in {bits}-bit mode")
    if is_twice:
        raise SourceError(f"'{name}' is the second prefix of its kind")


def _meaning(name: str, bits: int) -> tuple[str, int, bool]:
    """The field of the request, its value, and whether the mode has the prefix."""
    if name in _SEGMENTS:
        return "segment", _SEGMENTS[name], bits < 64 or name not in ("es", "ss")
    if name in _REPEATS:
        return "repeat", _REPEATS[name], True
    if name in _DATA:
        return "data", True, (_DATA[name] == 32) == (bits == 16)
    if name in _ADDRESS:
        return "address", True, (_ADDRESS[name] == 16) == (bits == 32)
    return name, True, True


def lone_prefixes(wanted: Request, bits: int, settings: Settings) -> bytes:
    """The bytes of a statement whose mnemonic is itself a prefix."""
    if wanted.lock or wanted.repeat or "notrack" in wanted.prefixes:
        raise SourceError("an instruction must follow these prefixes")
    last = Request()
    if wanted.mnemonic != "lock" or not settings.omits_lock:
        _add_prefix(last, wanted.mnemonic, bits)
    return _prefix_bytes(wanted) + _prefix_bytes(last)


def _prefix_bytes(wanted: Request) -> bytes:
    codes = (
        *(0x9B * wanted.wait, wanted.segment, 0x67 * wanted.address, 0x66 * wanted.data),
        *(wanted.repeat, 0xF0 * wanted.lock, wanted.rex),
    )
    return bytes(code for code in codes if code)


def read_decorated(wanted: Request, parts: list[str], syntax: Syntax) -> None:
    """Read operands of which some have AVX-512's words in braces."""
    for part in parts:
        text, words = _split_braces(part)
        if text or not words:
            wanted.operands.append(syntax.read(text))
        for word in words:
            if word in _ROUNDINGS and wanted.rounding == request.NO_ROUNDING:
                wanted.rounding = _ROUNDINGS[word]
                wanted.rounding_position = len(wanted.operands)
            elif text:
                _decorate(wanted.operands[-1], word, syntax)
            else:
                raise SourceError(f"unexpected '{{{word}}}'")


def _split_braces(text: str) -> tuple[str, list[str]]:
    start = text.find("{", text.rfind('"') + 1)
    if start < 0 or not text.endswith("}"):
        return text, []
    words = [word.strip() for word in text[start:-1].split("}")]
    if not all(word.startswith("{") for word in words):
        raise SourceError(f"unexpected '{text[start:]}'")
    return text[:start].strip(), [word[1:].strip().lower() for word in words]


def _decorate(operand: Operand, word: str, syntax: Syntax) -> None:
    operand.needs_evex = True
    mask = syntax.find_register(word.removeprefix("%")) - registers.MASK
    if word == "z" and not operand.zeroing:
        operand.zeroing = True
    elif word in _BROADCASTS and (
        operand.kinds & request.ANY_MEMORY or operand.broadcast == request.ANY_COUNT
    ):
        operand.kinds = request.BROADCAST
        operand.broadcast = _BROADCASTS[word]
    elif mask == 0:
        raise SourceError("k0 cannot be a write mask")
    elif 0 < mask < 8 and not operand.mask and (syntax.naked or word.startswith("%")):
        operand.mask = mask
    else:
        raise SourceError(f"unexpected '{{{word}}}' after this operand")


def apply_operand(wanted: Request, operand: Operand, settings: Settings) -> Expr | None:
    """Some operands change their instruction. Return the value of `@TLSCALL`, a mere mark."""
    if operand.is_far:
        if not wanted.mnemonic.removeprefix("l").startswith(("jmp", "call")):
            raise SourceError("only jmp and call take a far operand")
        if operand.selector is not None:
            wanted.operands = [operand.selector, *wanted.operands]
        elif operand.kinds & request.TARGET:
            raise SourceError("a far target needs its segment, as in 8:start")
        wanted.mnemonic = "l" + wanted.mnemonic.removeprefix("l")
        return None
    value = cast(Expr, operand.unknown)
    if settings.is_x32 and value.modifier in ("gottpoff", "tlsdesc"):
        wanted.wants_rex = True  # The linker needs the room to rewrite the instruction.
    if value.modifier != "tlscall":
        return None
    if operand.register == registers.NO_REGISTER or len(wanted.operands) > 1:
        raise SourceError("'@tlscall' belongs on a call through a register's address")
    bare = request.memory_operand(operand.register, operand.index, 1 << operand.scale, 0, 32)
    bare.segment = operand.segment
    wanted.operands = [bare]
    return value


def near_form(recipes: list[Recipe], usual: Recipe, wanted: Request) -> Recipe:
    """An operand-size prefix changes the size of a jump's displacement."""
    if wanted.data and not wanted.rex & request.REX_W:
        for recipe in recipes:
            if recipe.data_prefix and recipe.is_branch:
                return recipe
    return usual
