"""What an ARM or Thumb instruction does to the registers that may hold addresses."""

import re
from functools import lru_cache

from binutils.arch import tracking
from binutils.arch.arm.syntax import CONDITIONS
from binutils.arch.lifting import MARK
from binutils.arch.stepping import stepping_access
from binutils.arch.tracking import NO_REGISTER, Effect

SP = 13
# A compiler reads nothing that a call may have changed, but for its results.
CLOBBERED = [0, 1, 14]
_NAMES = {f"r{number}": number for number in range(10)}
_NAMES |= {"sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": 14}
_IF = rf"({CONDITIONS})?"
_ACCESS = re.compile(
    rf"(v?(?:ldr|str))(s?[bh]|d)?{_IF} ([\w, ]+), \[(\w+)(?:, #(-?\d+)|, (\w+)(, lsl #\d)?)?\]"
)
_OFFSET = re.compile(rf"(add|sub)[sw]?{_IF} (\w+), (?:(\w+), )?#(\d+)")
_SUM = re.compile(rf"adds?{_IF} (\w+), (?:(\w+), )?(\w+)(, lsl #\d+)?")
_MOVE = re.compile(rf"movs?{_IF} (\w+), ([a-z]\w+)")
_MULTIPLE = re.compile(r"(pop|ldm\w*) .*\{(.*)\}")
_TWO_RESULTS = re.compile(r"(?:ldrd|ldrexd|[su]m(?:ul|la)l|vmov)\S* (\w+), (\w+),")
_FIRST_OPERAND = re.compile(r"(?!v?st(?!rex)|cm[pn]|tst|teq|push|cbn?z|bl?x|ldm|vldm)\S+ (\w+)")
_WRITTEN_BACK = re.compile(r"\[(\w+)(?:[^]]*\]!|\],)|(\w+)!")
_SIZES = {"b": 1, "h": 2, "d": 8}


def register(name: str) -> int:
    return _NAMES.get(name, NO_REGISTER)


@lru_cache(1 << 16)
def effect_of(text: str) -> Effect:
    """For an instruction that does not read the pc."""
    if access := _access(text) or stepping_access(text, _access):
        return access
    if found := _OFFSET.fullmatch(text):
        name, condition, dest, source, amount = found.groups("")
        distance = int(amount) if name == "add" else -int(amount)
        effect = Effect(tracking.OFFSET, register(dest), register(source or dest), distance)
        effect.resolved = f"adr{condition} {dest}, {MARK}"
        effect.indexed = f"{effect.resolved}, {source or dest}"
        return effect
    if found := _SUM.fullmatch(text):
        condition, dest, first, second, shift = found.groups("")
        effect = Effect(tracking.ADD, register(dest), register(first or dest))
        effect.other = NO_REGISTER if shift else register(second)
        effect.resolved = f"adr{condition} {dest}, {MARK}"
        return effect
    if found := _MOVE.fullmatch(text):
        return Effect(tracking.MOVE, register(found[2]), register(found[3]))
    return tracking.writes([register(name) for name in _written(text)])


def _access(text: str) -> Effect | None:
    found = _ACCESS.fullmatch(text)
    if found is None:
        return None
    name, width, condition, values, base, offset, index, shift = found.groups("")
    first, _, second = values.partition(", ")
    is_load, number = "ldr" in name, register(first)
    effect = Effect(tracking.ACCESS, number if is_load else NO_REGISTER, register(base))
    effect.number = int(offset or 0)
    effect.other = NO_REGISTER if is_load else number
    effect.size = _SIZES.get(width[-1:] or first[0], 4)
    head = f"{name}{width}{condition} {values}, [{MARK}"
    effect.resolved, effect.indexed = f"{head}]", f"{head}, {base}]"
    if index:
        effect.kind, effect.other = tracking.LOOKUP, NO_REGISTER if shift else register(index)
        effect.indexed = ""
    if width == "d" and number != NO_REGISTER:
        partner = register(second) if second else number + 1
        effect.then = tracking.second_of_pair(effect, partner, 4, base == "sp" and not index)
    return effect


def _written(text: str) -> list[str]:
    names: list[str] = []
    if found := _MULTIPLE.match(text):
        # What follows a conditional return finds its registers as they were.
        names = [] if re.search(rf"({CONDITIONS})$", found[1]) else found[2].split(", ")
    elif found := _TWO_RESULTS.match(text) or _FIRST_OPERAND.match(text):
        names = list(found.groups())
    if found := _WRITTEN_BACK.search(text):
        names.append(found[1] or found[2])
    return names
