"""Telling the user what could stand in the place of a wrong word."""

from collections.abc import Iterable

_LONGEST_WORD = 200


def suggestion(
    word: str, known: Iterable[str], cutoff: float = 0.75, ignore_case: bool = False
) -> str:
    """The end of a message about an unknown `word`: "; did you mean ...?", or nothing."""
    from difflib import get_close_matches

    spellings = {each.lower() if ignore_case else each: each for each in known}
    sought = word.lower() if ignore_case else word
    near = get_close_matches(sought[:_LONGEST_WORD], spellings, 1, cutoff)
    return f"; did you mean '{spellings[near[0]]}'?" if near else ""


def alternatives(words: list[str]) -> str:
    """Such as "a, b or c"."""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} or {words[-1]}"
