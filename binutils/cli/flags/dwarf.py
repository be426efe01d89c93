"""The options that choose debug views, which readelf and objdump spell almost alike."""

from binutils.cli.command import Console
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError
from binutils.views.dwarf.options import ON_REQUEST, VIEWS, DwarfOptions

_LETTERS = {letter: view for view, (letter, _, _) in VIEWS.items()}
_LETTERS |= {"K": "follow-links", "N": "no-follow-links"}
_LETTERS |= {"u": "trace_abbrev", "T": "trace_aranges", "U": "trace_info"}
_ALIASES = {"line": "rawline", "ranges": "aranges"}
# Without other files there is only the disk to look at, which is all that is ever done.
_IGNORED = ("do-not-use-debuginfod", "E")


def dwarf_options(letter: str, long: str) -> list[Option]:
    letters = "".join(letter for letter, _, _ in VIEWS.values())
    parts = ", ".join([*VIEWS, "follow-links", "no-follow-links"])
    return [
        Option(letter, f"Show debug sections: all, or some of {letters}KN", "LETTERS", True),
        Option(
            long,
            f"The same, by name: {parts}",
            "PARTS",
            optional=True,
            choices=parts.replace(",", ""),
        ),
        Option("--dwarf-depth", "Leave out debugging entries that are N or more deep", "N"),
        Option("--dwarf-start", "Show the debugging entries from offset N on", "N"),
        Option("--dwarf-check", "Accepted; debug sections are always checked"),
    ]


def read_dwarf_options(
    arguments: Arguments, console: Console, letter: str, long: str
) -> DwarfOptions | None:
    """None unless `letter` or `long`, the names of the two options, is given."""
    given = [(name, value) for name, value in arguments.given if name in (letter, long)]
    if not given:
        return None
    options = DwarfOptions()
    for name, value in given:
        if not value:
            options.everything = True
            options.views |= VIEWS.keys() - ON_REQUEST
        for word in [_LETTERS.get(c, c) for c in value] if name == letter else value.split(","):
            _choose(options, _ALIASES.get(word, word))
    if "frames-interp" in options.views:
        options.views.discard("frames")
    options.is_objdump = letter == "W"
    options.remark = console.say
    options.fail = console.fail_quietly
    options.wide = "wide" in arguments
    options.depth = _number(arguments, "dwarf-depth")
    options.start = _number(arguments, "dwarf-start") or 0
    return options


def _choose(options: DwarfOptions, word: str) -> None:
    if word in VIEWS:
        options.views.add(word)
    elif word in ("follow-links", "no-follow-links"):
        options.follow_links = word == "follow-links"
    elif word and word not in _IGNORED:
        raise UsageError(f"the debug view '{word}' is not supported; see --help")


def _number(arguments: Arguments, name: str) -> int | None:
    number = arguments.number(name)
    return None if number is None or number < 0 else number
