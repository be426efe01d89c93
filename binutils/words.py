"""The lists that the API takes. A lone string must not be taken for a list of its characters."""

import os
from collections.abc import Iterable

Word = str | os.PathLike[str]


def listed(words: Word | Iterable[Word]) -> list[str]:
    """A lone path or argument is a list of one."""
    return [os.fspath(w) for w in ([words] if isinstance(words, str | os.PathLike) else words)]


def option_words(options: Iterable[Word]) -> list[str]:
    """A lone string is split at its spaces."""
    return options.split() if isinstance(options, str) else listed(options)
