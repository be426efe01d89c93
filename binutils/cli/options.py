"""Command lines with GNU's habits, and `--help` from the same table."""

import getopt
import os
from collections.abc import Callable, Iterable

from binutils.diagnostics import UsageError
from binutils.numerals import c_number

MAX_RESPONSE_FILES = 2000
NOT_AFTER_ONE_DASH = "lo"  # A long option that starts so would pass for -l or -o with a value.
SHELLS = ("bash", "zsh", "fish", "tcsh", "powershell")

Choices = str | Callable[[], Iterable[str]]


class Option:
    """`spellings` is like "-j --section". `name` is the first long one, else the letter.

    An `optional` value can only be given as `--name=VALUE`, or as `-xVALUE` if there is no long
    name. An option without `help` is one of GNU's that is not supported, and is refused by name.
    A long option that is spelled with one dash, like "-march", may be given with one or two.
    `choices` are the values that a shell offers: words, or a function that imports what has them.
    """

    def __init__(
        self,
        spellings: str,
        help: str,
        value: str = "",
        optional: bool = False,
        choices: Choices = "",
    ) -> None:
        self.spellings = spellings.split()
        self.name = min(self.spellings, key=lambda word: not word.startswith("--")).lstrip("-")
        self.help = help
        self.value = value
        self.optional = optional
        self.choices = choices

    def takes_next_word(self) -> bool:
        return bool(self.value) and not self.optional

    def before_value(self, spelling: str) -> str:
        """How a word starts that holds the value as well."""
        return spelling + "=" * (len(spelling) > 2)

    def synopsis(self) -> str:
        joint = "=" if len(self.spellings[-1]) > 2 else " "
        value = self.value and joint + self.value
        value = f"[{value.strip()}]" if self.optional else value
        return ", ".join(self.spellings) + value


class Arguments:
    """`ordered` holds (name, value) in the user's order, and a file as ("", path).

    `given` leaves the files out. An option without a value has the value "".
    """

    def __init__(self, ordered: list[tuple[str, str]]) -> None:
        self.ordered = ordered
        self.given = [pair for pair in ordered if pair[0]]
        self.files = [value for name, value in ordered if not name]

    def __contains__(self, name: str) -> bool:
        return any(name == given for given, _ in self.given)

    def values(self, name: str) -> list[str]:
        return [value for given, value in self.given if given == name]

    def last(self, name: str) -> str | None:
        values = self.values(name)
        return values[-1] if values else None

    def number(self, name: str) -> int | None:
        """In C's notation."""
        text = self.last(name)
        if text is None:
            return None
        value = c_number(text)
        if value is None:
            raise UsageError(f"--{name}: '{text}' is not a number")
        if abs(value) >> 64:
            raise UsageError(f"--{name}: {text} does not fit in 64 bits")
        return value

    def last_of(self, *names: str) -> str:
        """Which of these options was given last; "" if none was."""
        return next((name for name, _ in reversed(self.given) if name in names), "")


def parse(options: list[Option], words: list[str], one_dash: bool = False) -> Arguments:
    """With `one_dash`, a long option needs only one, unless `-o` or `-l` could be meant."""
    names = {"": ""}
    letters, longs, lone_dashed = "", [], set()
    for option in options:
        required = option.takes_next_word()
        for spelling in option.spellings:
            if len(spelling) == 2:
                names[spelling] = option.name
                letters += spelling[1] + ":" * required
                if option.optional and len(option.spellings) == 1:
                    names["--:" + spelling[1]] = option.name
                    longs.append(f":{spelling[1]}=")
                continue
            long = spelling.lstrip("-")
            names["--" + long] = option.name
            longs.append(long + "=" * required)
            if spelling[1] != "-" or (one_dash and long[0] not in NOT_AFTER_ONE_DASH):
                lone_dashed.add("-" + long)
            if option.optional:
                # getopt has no optional values, so the form with one gets a name of its own.
                names["--:" + long] = option.name
                longs.append(f":{long}=")
    spelled: list[str] = []
    is_value = False
    for word in expand_response_files(words):
        if not word.startswith("-"):
            spelled.append(word)
            is_value = False
            continue
        if not is_value:
            is_long = word.partition("=")[0] in lone_dashed
            is_long = is_long or (one_dash and _looks_long(word, lone_dashed, letters))
            bundle, word = _split_bundle("-" * is_long + word, names, letters)
            spelled += bundle
            word = _mark_optional_value(word, names)
        is_value = not is_value and _awaits_value(word, letters, longs)
        spelled.append(word)
    words = spelled
    try:
        ordered = _in_order(words, letters, longs)
    except getopt.GetoptError as error:
        # What follows the letter of an unsupported option, as in -Wk, may be its value.
        for word in words:
            _refuse_unsupported(options, word[:2])
        raise UsageError(error.msg.replace("--:", "--")) from error
    for spelling in dict(ordered):
        _refuse_unsupported(options, spelling.replace("--:", "--"))
    return Arguments([(names[spelling], value) for spelling, value in ordered])


def _looks_long(word: str, lone_dashed: set[str], letters: str) -> bool:
    """Keep `-eh-frame` from meaning `-e h-frame`, and `-nostartfiles` `-n -o startfiles`."""
    start = word.partition("=")[0]
    if len(start) < 3 or word[0] != "-" or word[1] in "-lLo":
        return False
    if len(start) > 4 and any(name.startswith(start) for name in lone_dashed):
        return True
    is_bundle = all(letter in letters and letter + ":" not in letters for letter in word[1:])
    return not is_bundle and word[1] + ":" not in letters


def _awaits_value(word: str, letters: str, longs: list[str]) -> bool:
    if word[:2] == "--":
        return word[2:] + "=" in longs
    return len(word) == 2 and word[0] == "-" and word[1] + ":" in letters


def _in_order(words: list[str], letters: str, longs: list[str]) -> list[tuple[str, str]]:
    """`gnu_getopt` would lose the places of the files, which matter to a linker."""
    ordered: list[tuple[str, str]] = []
    at, only_files = 0, False
    while at < len(words):
        if only_files or words[at] == "-" or not words[at].startswith("-"):
            ordered.append(("", words[at]))
            at += 1
            continue
        given, rest = getopt.getopt(words[at:], letters, longs)
        ordered += given
        at = len(words) - len(rest)
        only_files = words[at - 1] == "--" and not (given and given[-1][1] == "--")
    return ordered


def _refuse_unsupported(options: list[Option], spelling: str) -> None:
    for option in options:
        for known in () if option.help else option.spellings:
            if spelling in (known, "-" + known):
                raise UsageError(f"option {known} is not supported")


def _split_bundle(word: str, names: dict[str, str], letters: str) -> tuple[list[str], str]:
    """`-Wwi` is `-W` and `-wi`, if the value of `-w` is optional."""
    for place, letter in enumerate(word[1:] if word[:1] == "-" else "", 1):
        if "--:" + letter in names and place > 1:
            return [word[:place]], "-" + word[place:]
        if letter not in letters or letter + ":" in letters or "--:" + letter in names:
            break
    return [], word


def _mark_optional_value(word: str, names: dict[str, str]) -> str:
    if word[:1] == "-" and word[2:] and "--:" + word[1] in names:
        return f"--:{word[1]}={word[2:]}"
    spelling, equals, _ = word.partition("=")
    if not equals or not word.startswith("--"):
        return word
    matches = [spelling] if spelling in names else [n for n in names if n.startswith(spelling)]
    return "--:" + word[2:] if len(matches) == 1 and "--:" + matches[0][2:] in names else word


def expand_response_files(words: list[str]) -> list[str]:
    """Replace each `@file` with the words in it. As in GNU's tools, others stay as they are."""
    expanded, pending = [], words[::-1]
    opened = 0
    while pending:
        word = pending.pop()
        if not word.startswith("@") or not os.path.isfile(word[1:]):
            expanded.append(word)
            continue
        opened += 1
        if opened > MAX_RESPONSE_FILES:
            raise UsageError(f"{word}: over {MAX_RESPONSE_FILES} @files; does one include itself?")
        pending += reversed(_read_response_file(word[1:]))
    return expanded


def _read_response_file(path: str) -> list[str]:
    import re
    import shlex

    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        text = file.read()
    if "\0" in text:
        raise UsageError(f"@{path}: holds NUL bytes; save it as UTF-8 text")
    if os.sep == "\\":
        # There a backslash belongs to a path, unless it quotes a space, a quote or another.
        text = re.sub(r"""\\[\\\s"']|(\\)""", lambda found: found[0] + (found[1] or ""), text)
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"@{path}: {error}") from error


def describe(options: list[Option]) -> str:
    """The option list of `--help`."""
    import textwrap

    column = 30
    lines = []
    completion = Option("--completion", f"Print completion code for {', '.join(SHELLS)}", "SHELL")
    for option in [*options, completion, Option("@FILE", "Read more options from FILE")]:
        if not option.help:
            continue
        synopsis = "  " + option.synopsis()
        if len(synopsis) > column - 2:
            lines.append(synopsis)
            synopsis = ""
        first, rest = synopsis.ljust(column), " " * column
        lines += textwrap.wrap(option.help, 80, initial_indent=first, subsequent_indent=rest)
    return "\n".join(lines)
