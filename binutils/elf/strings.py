"""String tables."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final

from binutils.diagnostics import Diagnostics
from binutils.text import decode

CORRUPT: Final = "<corrupt>"

# Names may overlap, so a small hostile table could yield gigabytes of them. Long names draw on
# a budget far above what real files use, and are cut once it is spent.
_LONG_NAME: Final = 1024
_BUDGET_BASE: Final = 1 << 24
_BUDGET_PER_BYTE: Final = 16


class StringTable:
    """`beyond` gives the table with the memory after it, which a loader would read on into."""

    def __init__(
        self,
        data: bytes,
        label: str,
        diagnostics: Diagnostics,
        beyond: Callable[[], bytes] | None = None,
    ) -> None:
        self._label = label
        self._diagnostics = diagnostics
        self._beyond = beyond
        self._has_warned = False  # One bad offset seldom comes alone.
        self._hold(data)

    def _hold(self, data: bytes) -> None:
        self.size = len(data)
        # Latin-1 keeps offsets as they are, and slicing text is quicker than decoding slices.
        self._text = data.decode("latin-1")
        self._ascii = data.isascii()
        self._budget = _BUDGET_BASE + _BUDGET_PER_BYTE * self.size

    def starts_with(self, offset: int, prefix: str) -> bool:
        return self._text.startswith(prefix, offset)

    def get(self, offset: int) -> str:
        """The name at `offset`, or `CORRUPT` with a warning if there is none."""
        if offset >= self.size:
            if self._read_on():
                return self.get(offset)
            if offset == 0:
                return ""
            if not self._has_warned:
                self._diagnostics.warn(
                    f"name offset {offset:#x} lies outside {self._label} ({self.size:#x} bytes)"
                )
            self._has_warned = True
            return CORRUPT
        end = self._text.find("\0", offset, offset + _LONG_NAME)
        if end < 0:
            if (
                not self._text.endswith("\0")
                and offset + _LONG_NAME > self.size
                and self._read_on()
            ):
                return self.get(offset)
            end = self._end_of_long_name(offset)
        name = self._text[offset:end]
        return name if self._ascii else decode(name.encode("latin-1"))

    def _read_on(self) -> bool:
        beyond, self._beyond = self._beyond, None
        if beyond is None:
            return False
        self._diagnostics.disagree(f"{self._label} has names past its stated end")
        self._hold(beyond())
        return True

    def _end_of_long_name(self, offset: int) -> int:
        if self._budget < 0:
            self._diagnostics.warn(
                f"{self._label} yields too many long names; cutting them to {_LONG_NAME} bytes"
            )
            return offset + _LONG_NAME
        end = self._text.find("\0", offset)
        if end < 0:
            self._diagnostics.warn(f"the last name in {self._label} has no terminating NUL")
            end = self.size
        self._budget -= end - offset
        return end
