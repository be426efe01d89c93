"""Tells edits from the noise of another compiler.

When two builds come from different compilers, most functions differ although their source does
not. What a compiler cannot choose is whom a function calls and which strings it uses. So those
functions in which these are the same are set apart, below the others.
"""

import re
from collections import Counter
from collections.abc import Hashable

from binutils.arch.lifting import CONTROL
from binutils.disasm.bodies import Function
from binutils.forensics.diff.matching import Matcher, Side
from binutils.forensics.diff.model import FunctionChange

# So many functions, and such a share of all, must differ in nothing else.
_FEWEST = 20
_LEAST_SHARE = 0.2
# Compilers call these, or write them out, as they see fit.
_BUILT_IN = re.compile(r"mem(p?cpy|move|set|cmp)|bcmp|st[rp]cpy|str(len|n?cmp)|stack_chk_fail.*")
_SHORTEST_STRING = 2
_COUNT_WEIGHT = 1000


def _traits(side: Side, function: Function) -> Counter[Hashable]:
    """How often it refers to each function, import and string."""
    traits: list[Hashable] = []
    for ref in function.refs:
        token = side.token(ref)
        if isinstance(token, str):
            name = token.removeprefix("__").removesuffix("_chk")
            traits += [] if _BUILT_IN.fullmatch(name) else [name]
        elif isinstance(token, bytes):
            traits += [token] if ref.size == 0 and len(token) >= _SHORTEST_STRING else []
        elif token or (ref.size == CONTROL and (token := side.program.owners.at(ref.target))):
            traits.append(token)
    return Counter(traits)


def _unaccounted(
    side: Side, function: Function, own: set[Hashable], others: set[Hashable]
) -> tuple[set[Hashable], set[Hashable]]:
    """Its traits that the other version lacks, and those of callees that the other has inlined."""
    own = own - others
    inlined: set[Hashable] = set()
    for target in set(function.calls + function.jumps) if own else ():
        callee = side.program.owners.at(target)
        token = side.numbers.get(callee, callee) if callee else None
        if callee and token in own and (traits := set(_traits(side, callee))) and traits <= others:
            own.discard(token)
            inlined |= traits
    return own, inlined


def count_changes(matcher: Matcher, old: Function, new: Function) -> int | None:
    """By how much the uses of the same traits differ in number; None if the traits differ."""
    before, after = _traits(matcher.old, old), _traits(matcher.new, new)
    lost, inlined_now = _unaccounted(matcher.old, old, set(before), set(after))
    gained, inlined_before = _unaccounted(matcher.new, new, set(after), set(before))
    if lost - inlined_before or gained - inlined_now:
        return None
    return ((before - after) + (after - before)).total()


def is_recompiled(changed: int, matched: int) -> bool:
    return changed >= max(_FEWEST, _LEAST_SHARE * matched)


def as_recompiled(change: FunctionChange, count: int) -> FunctionChange:
    weight = change.weight + _COUNT_WEIGHT * count
    return change._replace(kind="recompiled", weight=weight)
