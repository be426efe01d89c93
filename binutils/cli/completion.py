"""Shell completion from a command's table of options. argcomplete speaks with the shells."""

import os
from argparse import ArgumentParser, Namespace
from glob import escape, glob
from importlib import import_module
from pkgutil import iter_modules

import argcomplete

from binutils import cli
from binutils.cli.options import NOT_AFTER_ONE_DASH, SHELLS, Option
from binutils.diagnostics import UsageError

Offers = dict[str, str]  # Each word, and what is said of it.


def script(shell: str) -> str:
    """What makes `shell` ask each of the commands for its completions."""
    if shell not in SHELLS:
        raise UsageError(f"--completion takes one of {', '.join(SHELLS)}, not '{shell}'")
    modules = [import_module(f"{cli.__name__}.{each.name}") for each in iter_modules(cli.__path__)]
    programs = {module.COMMAND.program for module in modules if hasattr(module, "COMMAND")}
    return argcomplete.shellcode(sorted(programs), use_defaults=False, shell=shell)


def answer_shell(options: list[Option], one_dash: bool) -> None:
    """Ends the process. argparse cannot read GNU's options, so to it every word is an operand."""

    def complete(prefix: str, parsed_args: Namespace, **_: object) -> Offers:
        return offers(options, parsed_args.words or [], prefix, one_dash)

    parser = ArgumentParser(prefix_chars="\0", add_help=False)
    vars(parser.add_argument("words", nargs="*")).update(completer=complete)
    argcomplete.autocomplete(parser)


def offers(options: list[Option], before: list[str], word: str, one_dash: bool = False) -> Offers:
    """What `word` may become, after the words `before` it."""
    known = {spelling: option for option in options if option.help for spelling in option.spellings}
    if one_dash and word != "-":
        longs = [each for each in known if each[1] == "-" and each[2] not in NOT_AFTER_ONE_DASH]
        known |= {each[1:]: known[each] for each in longs}
    if before and before[-1] in known and known[before[-1]].takes_next_word():
        return _values(known[before[-1]], "", word)
    if not word.startswith("-"):
        return _paths("@" * word.startswith("@"), word.removeprefix("@"))
    found = {spelling: known[spelling].help for spelling in known if spelling.startswith(word)}
    starts = {option.before_value(each): option for each, option in known.items() if option.value}
    if start := max(filter(word.startswith, starts), key=len, default=""):
        if values := _values(starts[start], start, word.removeprefix(start)):
            found.pop(start, None)
        found |= values
    return found


def _values(option: Option, start: str, typed: str) -> Offers:
    if option.value.strip() in ("DIR", "FOLDER", "FOLDERS", "FOLDER[::PATH]"):
        return _paths(start, typed, only_folders=True)
    if option.value.strip() in ("FILE", "SCRIPT", "PAGE"):
        return _paths(start, typed)
    if option.value.endswith("=FILE") and "=" in typed:
        name, _, path = typed.partition("=")
        return _paths(f"{start}{name}=", path)
    choices = option.choices.split() if isinstance(option.choices, str) else option.choices()
    chosen, comma, last = typed.rpartition(",")
    return {start + chosen + comma + each: "" for each in choices if each.startswith(last)}


def _paths(start: str, typed: str, only_folders: bool = False) -> Offers:
    folder = typed.removesuffix(os.path.basename(typed))
    found = {}
    for path in sorted(glob(escape(os.path.expanduser(typed)) + "*")):
        if (is_folder := os.path.isdir(path)) or not only_folders:
            found[start + folder + os.path.basename(path) + "/" * is_folder] = ""
    return found
