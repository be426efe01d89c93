"""What the executor asks of a set of workers."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol


class Batch(NamedTuple):
    start: int  # The place of its first item among all items.
    items: list[Any]
    is_retry: bool = False

    def retries(self) -> "list[Batch]":
        return [Batch(place, [item], True) for place, item in enumerate(self.items, self.start)]


# A batch with its results, or with the story of how its worker died.
Outcome = tuple[Batch, list[Any] | str]


class Pool(Protocol):
    def has_room(self, batch: Batch) -> bool: ...

    def submit(self, function: Callable[[Any], Any], batch: Batch) -> None: ...

    def collect(self) -> list[Outcome]:
        """Wait for batches to end. The list may be empty."""

    def close(self) -> None:
        """Stop all work at once."""


def run_batch(function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    return [function(item) for item in items]
