"""What an AArch64 instruction does to the registers that may hold addresses."""

import re
from functools import lru_cache

from binutils.arch import tracking
from binutils.arch.lifting import MARK
from binutils.arch.stepping import stepping_access
from binutils.arch.tracking import NO_REGISTER, Effect

SP = 31
# A compiler reads nothing that a call may have changed, but for its results.
CLOBBERED = [0, 1, 30]
_NUMBER = r"#(-?0x[0-9a-f]+|-?\d+)"
_ACCESS = re.compile(rf"((?:ld|st)u?[rp]\w*|prfm) (\w+)(?:, (\w+))?, \[(\w+)(?:, {_NUMBER})?\]")
_OFFSET = re.compile(rf"(add|sub) (x\d+), (x\d+), {_NUMBER}(, lsl #12)?")
_SUM = re.compile(r"add (x\d+), (x\d+), (\w+)(, .*)?")
_LOOKUP = re.compile(r"((?:ld|st)rs?[bhw]?) (\w+), \[(x\d+), (x\d+)\]")
# What a linker makes of a load from the GOT. No compiler shifts a zero.
_THREAD_OFFSET = re.compile(r"movz (x\d+), #0x0, lsl #16|movk (x\d+), #(\w+)")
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
    if access := _access(text) or stepping_access(text, _access):
        return access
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
        effect.resolved = f"adr {found[1]}, {MARK}"
        return effect
    if found := _LOOKUP.fullmatch(text):
        return _lookup(*found.groups())
    if found := _THREAD_OFFSET.fullmatch(text):
        return _thread_offset(*found.groups(""))
    if found := _MOVE.fullmatch(text):
        return Effect(tracking.MOVE, register(found[1]), register(found[2]))
    found, moved = _OPERANDS.match(text), _WRITTEN_BACK.search(text)
    names = [moved[1]] if moved else []
    if found:
        names += [found[2], found[3] or ""] if re.fullmatch(r"ld\w*p", found[1]) else [found[2]]
    return tracking.writes([register(name) for name in names])


def _access(text: str) -> Effect | None:
    found = _ACCESS.fullmatch(text)
    if found is None:
        return None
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


def _lookup(name: str, value: str, base: str, index: str) -> Effect:
    dest = register(value) if name.startswith("ld") else NO_REGISTER
    effect = Effect(tracking.LOOKUP, dest, register(base))
    effect.other, effect.size = register(index), loaded_size(name, value)
    effect.resolved = f"{name} {value}, [{MARK}]"
    return effect


def _thread_offset(cleared: str, completed: str, digits: str) -> Effect:
    if cleared:
        return Effect(tracking.NUMBER, register(cleared))
    effect = Effect(tracking.UPPER_HALF, register(completed), register(completed), int(digits, 0))
    effect.resolved = f"mov {completed}, #{MARK}"
    return effect
