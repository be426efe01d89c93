"""The passes that can be watched, with a line on each."""

from collections.abc import Collection
from itertools import pairwise

from binutils.diagnostics import UsageError
from binutils.suggestions import suggestion
from compiler.optimise import order

EVERY_LEVEL = "012s"
DESCRIPTIONS = {
    "mem2reg": "Keeps variables in SSA values instead of memory",
    "library": "Opens up calls such as memcpy and strlen whose sizes or texts are known",
    "by-value": "Passes small structs to static functions as their members",
    "sroa": "Splits structs and arrays into separate variables",
    "simplify": "Folds constants and applies algebra",
    "dce": "Removes values that nothing needs",
    "cfg": "Removes dead and empty blocks, and joins those that follow one another",
    "recursion": "Turns a function's last call to itself into a loop",
    "inline": "Puts a copy of a function in the place of a call to it",
    "noreturn": "Removes what follows a call that never returns",
    "cse": "Computes or loads only once what is computed or loaded twice",
    "bytes": "Joins accesses to neighbouring bytes into one",
    "thread": "Sends a path past a test whose outcome is known on that path",
    "states": "Sends each state of a loop around a switch straight to its next case",
    "if-chains": "Turns a chain of tests of one value into a switch",
    "tables": "Turns a switch that only picks constants into a look-up",
    "facts": "Notes for its callers what a function reads and writes; changes no code",
    "statics": "Finds the static variables that are never written, or never read",
    "parameters": "Drops the parameters of static functions that are unused or constant",
    "sccp": "Carries constants through branches and around loops",
    "last-library": "Opens up the library calls that inlining has made simple",
    "selects": "Replaces short branches by a choice between two values",
    "rotate": "Moves a loop's test to its end",
    "licm": "Moves out of a loop what is the same on every turn",
    "loop-stores": "Stores once after a loop instead of on every turn",
    "unroll": "Turns a short loop with a known count into straight code",
    "widen": "Makes an int that indexes arrays as wide as a pointer",
    "idioms": "Replaces a loop that only counts, fills or copies",
    "strength": "Replaces products of a loop's counter by running sums",
    "expand": "Divides and multiplies by constants with shifts and cheaper products",
    "dse": "Removes stores that nothing can read",
    "tails": "Shares the equal ends of blocks",
    "tail-calls": "Marks the calls that can be jumps",
    "fit": "Rewrites what the target has no instruction for",
    "bits": "Removes extensions and masks of bits that nothing reads",
    "sink": "Moves values down to where they are used",
    "edges": "Shares the jumps that bring the same values to a block",
    "layout": "Orders the blocks so that the likely path falls through",
    "costly": "Keeps large constants and addresses in registers",
    "select": "Chooses the machine's instructions, on virtual registers",
    "allocate": "Gives each value a real register or a place in the frame",
    "peephole": "Improves short runs of instructions",
    "schedule": "Orders each block's instructions so that they wait less",
    "tidy": "Removes needless jumps and labels",
}
FIRST_IN_BACK_END = "select"
BACK_END = {"select": EVERY_LEVEL, "allocate": EVERY_LEVEL, "peephole": "12s"}
BACK_END |= {"schedule": "2s", "tidy": EVERY_LEVEL}


def _steps() -> list[tuple[str, str]]:
    steps = [*order.EARLY, ("statics", "12s"), ("parameters", "2s"), *order.LATE]
    return [*steps, ("fit", EVERY_LEVEL), *order.FITTED, *BACK_END.items()]


def with_forerunners(names: Collection[str], level: str) -> set[str]:
    """To see what a pass changes, one must have seen what the pass before it left."""
    running = [name for name, some in _steps() if level in some]
    if "all" in names:
        return set(running)
    return {*names, *(first for first, second in pairwise(running) if second in names)}


def levels() -> dict[str, str]:
    """The levels at which each pass runs, in the order of their first runs."""
    found: dict[str, str] = {}
    for name, some in _steps():
        found[name] = "".join(sorted({*found.get(name, ""), *some}))
    return found


def spelled_levels(some: str) -> str:
    return " ".join(f"-O{level}" for level in some)


def listing() -> str:
    return "".join(
        f"  {name:13}{spelled_levels(some):>15}  {DESCRIPTIONS.get(name, '')}\n"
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
