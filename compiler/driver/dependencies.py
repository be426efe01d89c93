"""The rule for make that -M and its kin write."""

from binutils.cli.options import Arguments
from binutils.files import spell_for_make

KINDS = ("M", "MM", "MD", "MMD")
_WIDTH = 76


def make_rule(arguments: Arguments, target: str, source: str, headers: dict[str, bool]) -> str:
    """`headers` says of each whether it is the system's. -MT and -MQ replace `target`."""
    skips_system = arguments.last_of(*KINDS) in ("MM", "MMD")
    kept = [path for path, is_system in headers.items() if not (is_system and skips_system)]
    paths = [spell_for_make(path.removeprefix("./")) for path in [source, *kept]]
    needed = list(dict.fromkeys(paths))
    targets = arguments.values("MT") + list(map(spell_for_make, arguments.values("MQ")))
    lines = [" ".join(targets or [spell_for_make(target)]) + ":"]
    for path in needed[source == "-" :]:
        if len(lines[-1]) + len(path) >= _WIDTH:
            lines[-1] += " \\"
            lines.append("")
        lines[-1] += " " + path
    if "MP" in arguments:
        lines += [f"{path}:" for path in needed[1:]]
    return "\n".join(lines) + "\n"
