"""Guessing what a misspelled word was meant to be."""

from collections.abc import Iterable

_LONGEST_WORD = 200


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.75) -> str:
    """The end of a message about an unknown `word`: "; did you mean ...?", or nothing."""
    from difflib import get_close_matches

    near = get_close_matches(word[:_LONGEST_WORD], known, 1, cutoff)
    return f"; did you mean '{near[0]}'?" if near else ""
