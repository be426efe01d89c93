"""What an AArch64 instruction does to the registers that may hold addresses."""

import re
from functools import lru_cache

from binutils.arch import tracking
from binutils.arch.lifting import MARK
from binutils.arch.tracking import NO_REGISTER, Effect

SP = 31
# A compiler reads nothing that a call may have changed, but for its results.
CLOBBERED = [0, 1, 30]
_NUMBER = r"#(-?0x[0-9a-f]+|-?\d+)"
_ACCESS = re.compile(rf"((?:ld|st)u?[rp]\w*|prfm) (\w+)(?:, (\w+))?, \[(\w+)(?:, {_NUMBER})?\]")
_OFFSET = re.compile(rf"(add|sub) (x\d+), (x\d+), {_NUMBER}(, lsl #12)?")
_SUM = re.compile(r"add (x\d+), (x\d+), (\w+)(, .*)?")
_MOVE = re.compile(r"mov (x\d+), (x\d+)")
_OPERANDS = re.compile(r"(?!st(?!l?x)|f?c?cm[pn]|tst|[ct]bn?z|bl?r)(\S+) (\w+)(?:, (\w+))?")
_WRITTEN_BACK = re.compile(r"\[(x\d+)(?:[^]]*\]!|\],)")
_SIZES = {"b": 1, "h": 2, "w": 4, "s": 4, "x": 8, "d": 8, "q": 16}
_FRAME = 1 << 18  # Sets the slots that count from x29 apart from those that count from sp.


def register(name: str) -> int:
    if name[:1] in ("x", "w") and name[1:].isdigit():
        return int(name[1:])
    return SP if name == "sp" else NO_REGISTER


def loaded_size(name: str, value: str) -> int:
    return _SIZES.get(name[-1], _SIZES.get(value[0], 0))


@lru_cache(1 << 16)
def effect_of(text: str) -> Effect:
    if found := _ACCESS.fullmatch(text):
        return _access(found)
    if found := _OFFSET.fullmatch(text):
        name, dest, source, digits, shift = found.groups("")
        amount = int(digits, 0) << (12 if shift else 0)
        effect = Effect(tracking.OFFSET, register(dest), register(source), amount)
        effect.number *= -1 if name == "sub" else 1
        effect.resolved = f"adr {dest}, {MARK}"
        effect.indexed = f"{effect.resolved}, {source}"
        return effect
    if found := _SUM.fullmatch(text):
        effect = Effect(tracking.ADD, register(found[1]), register(found[2]))
        effect.other = NO_REGISTER if found[4] else register(found[3])
        return effect
    if found := _MOVE.fullmatch(text):
        return Effect(tracking.MOVE, register(found[1]), register(found[2]))
    found, moved = _OPERANDS.match(text), _WRITTEN_BACK.search(text)
    names = [moved[1]] if moved else []
    if found:
        names += [found[2], found[3] or ""] if re.fullmatch(r"ld\w*p", found[1]) else [found[2]]
    return tracking.writes([register(name) for name in names])


def _access(found: re.Match[str]) -> Effect:
    name, first, second, base, offset = found.groups("")
    is_load, number = name.startswith("ld"), register(first)
    effect = Effect(tracking.ACCESS, number if is_load else NO_REGISTER, register(base))
    effect.number = int(offset or "0", 0)
    if base == "x29":
        effect.source, effect.number = SP, effect.number - _FRAME
    effect.other = NO_REGISTER if is_load else number
    effect.size = loaded_size(name, first)
    if second:
        effect.then = tracking.second_of_pair(
            effect, register(second), effect.size, effect.source == SP
        )
        effect.size *= 2
    head = f"{name.replace('ur', 'r')} {first}, {second + ', ' if second else ''}[{MARK}"
    effect.resolved, effect.indexed = f"{head}]", f"{head}, {base}]"
    return effect
