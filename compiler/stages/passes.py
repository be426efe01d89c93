"""The passes that can be watched: the optimiser's, and then the back end's steps."""

from collections.abc import Collection
from itertools import pairwise

from binutils.diagnostics import UsageError
from binutils.suggestions import suggestion
from compiler.backend import emit
from compiler.optimise import order
from compiler.optimise.catalogue import MODULE_PASSES, PASSES

BACK_END = {name: levels for name, (levels, _) in emit.STEPS.items()}
FIRST_IN_BACK_END = next(iter(BACK_END))
DESCRIPTIONS = {name: each.description for name, each in (PASSES | MODULE_PASSES).items()}
DESCRIPTIONS |= {name: description for name, (_, description) in emit.STEPS.items()}
_STEPS = [*order.STEPS, *BACK_END.items()]


def with_forerunners(names: Collection[str], level: str) -> set[str]:
    """To see what a pass changes, one must have seen what the pass before it left."""
    running = [name for name, some in _STEPS if level in some]
    if "all" in names:
        return set(running)
    return {*names, *(first for first, second in pairwise(running) if second in names)}


def levels() -> dict[str, str]:
    """The levels at which each pass runs, in the order of their first runs."""
    found: dict[str, str] = {}
    for name, some in _STEPS:
        found[name] = "".join(sorted({*found.get(name, ""), *some}))
    return found


def spelled_levels(some: str) -> str:
    return " ".join(f"-O{level}" for level in some)


def listing() -> str:
    return "".join(
        f"  {name:13}{spelled_levels(some):>15}  {DESCRIPTIONS[name]}\n"
        for name, some in levels().items()
    )


class UnknownPass(UsageError):
    def __init__(self, name: str) -> None:
        super().__init__(f"there is no pass '{name}'{suggestion(name, list(levels()), 0.6)}")


def chosen(lists: list[str]) -> list[str]:
    """From the values of an option, each of which may hold several names between commas."""
    names = list(dict.fromkeys(name for each in lists for name in each.split(",")))
    for name in names:
        if name != "all" and name not in levels():
            raise UnknownPass(name)
    return names
