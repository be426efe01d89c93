"""Compares the strings and the other data of two files.

Strings that something refers to are compared as sets. The rest is cut at the addresses that have
been paired, and compared stretch by stretch, pointers by their targets. Where two stretches are
laid out differently they are cut finer, and pieces that have only moved cancel out.
"""

import re
from collections.abc import Hashable, Iterator

from binutils.arch.lifting import Ref
from binutils.forensics.diff.code import CodeComparison
from binutils.forensics.diff.data_view import DataView, Piece
from binutils.forensics.diff.model import DataChange, status_of
from binutils.text import decode

_MOST_RUNS = 16  # In one stretch; more are reported as one.
_RUN = re.compile(rb"[^\0]++(?:\0{1,7}+[^\0]++)*+")


class DataComparison:
    def __init__(self, code: CodeComparison) -> None:
        self._addresses = code.addresses
        self._old, self._new = DataView(code.matcher.old), DataView(code.matcher.new)
        self._replaced = list(code.replaced)
        self._loose: tuple[list[Piece], list[Piece]] = ([], [])
        self.found: list[DataChange] = []
        self._compare_stretches()
        self._cancel_loose_pieces()
        self._compare_variables()
        others, self.found = self.found, []
        self._compare_strings()
        self.found = list(dict.fromkeys(self.found + others))

    def _compare_stretches(self) -> None:
        pairs = self._addresses.pairs
        olds, news = self._old.stretches(set(pairs)), self._new.stretches(set(pairs.values()))
        for address, size in olds.items():
            if pairs.get(address) in news:
                self._compare(Piece(address, size), Piece(pairs[address], news.pop(pairs[address])))
            else:
                self._loose[0].extend(self._old.pieces(address, size))
        for address, size in news.items():
            self._loose[1].extend(self._new.pieces(address, size))

    def _difference(self, old: int, new: int, size: int) -> bytes:
        """Nonzero where the data differs, apart from what is compared elsewhere."""
        unequal = self._addresses.difference(old, new, size)
        if unequal.count(0) == size:
            return b""
        images = [
            data.image(at, size).ljust(size, b"\0")
            for data, at in ((self._old, old), (self._new, new))
        ]
        kept = bytearray(size)
        for data, start in (self._old, old), (self._new, new):
            for address in data.program.pointers_in(start, size):
                kept[address - start] = data.memory.pointers[address].size
        for run in _RUN.finditer(bytes(unequal)):
            start, end = run.span()
            if images[0][start:end] == images[1][start:end] and not any(kept[start:end]):
                unequal[start:end] = bytes(end - start)
        return bytes(unequal).rstrip(b"\0")

    def _compare(self, old: Piece, new: Piece) -> None:
        first, second = self._old.trimmed(*old), self._new.trimmed(*new)
        lengths = (
            first.address + first.size - old.address,
            second.address + second.size - new.address,
        )
        size = max(lengths)
        if not first.size and not second.size:
            return
        fits = size <= min(old.size, new.size)
        unequal = self._difference(old.address, new.address, min(size, old.size, new.size))
        if fits and not unequal:
            return
        pieces = self._old.pieces(*old), self._new.pieces(*new)
        starts = [
            [it.address - whole.address for it in of]
            for whole, of in zip((old, new), pieces, strict=True)
        ]
        is_whole = old.address not in self._old.blanked and all(of in ([], [0]) for of in starts)
        if fits and (is_whole or (old.size == new.size and starts[0] == starts[1])):
            self._report_runs(old.address, new.address, unequal)
        else:
            agreed = (
                len(unequal) - len(unequal.lstrip(b"\0")) if unequal else min(old.size, new.size)
            )
            self._compare_pieces(old, new, agreed)

    def _compare_pieces(self, old: Piece, new: Piece, agreed: int) -> None:
        """The first `agreed` bytes are equal; only one file may refer to something among them."""
        cuts = [
            it.address - at.address
            for data, at in ((self._old, old), (self._new, new))
            for it in data.pieces(*at)
        ]
        skip = max([0, *(cut for cut in [*cuts, old.size, new.size] if cut <= agreed)])
        olds = self._old.pieces(old.address + skip, old.size - skip)
        news = self._new.pieces(new.address + skip, new.size - skip)
        is_one = not skip and old.address not in self._old.blanked
        if (
            is_one
            and olds
            and news
            and (olds[0].address, news[0].address) == (old.address, new.address)
        ):
            self._report_resized(olds.pop(0), news.pop(0))
        self._loose[0].extend(olds)
        self._loose[1].extend(news)

    def _report_resized(self, old: Piece, new: Piece) -> None:
        size = min(old.size, new.size)
        ahead = self._difference(old.address, new.address, size)
        if old.size == new.size:
            self._report_runs(old.address, new.address, ahead)
            return
        head = len(ahead) - len(ahead.lstrip(b"\0")) if ahead else size
        room = size - head
        behind = self._difference(
            old.address + old.size - room, new.address + new.size - room, room
        )
        kept = head + room - len(behind)
        self._report(
            Piece(old.address + head, old.size - kept), Piece(new.address + head, new.size - kept)
        )

    def _report_runs(self, old: int, new: int, unequal: bytes) -> None:
        runs = [run.span() for run in _RUN.finditer(unequal)]
        for start, end in runs if len(runs) <= _MOST_RUNS else [(runs[0][0], runs[-1][1])]:
            first = self._old.memory.pointers.get(old + start)
            second = self._new.memory.pointers.get(new + start)
            if first and second and end - start == first.size and self._is_new_text(first, second):
                self._replaced.append((first, second))
            else:
                self._report(Piece(old + start, end - start), Piece(new + start, end - start))

    def _is_new_text(self, old: Ref, new: Ref) -> bool:
        first, second = (
            self._old.program.string_at(old.target),
            self._new.program.string_at(new.target),
        )
        return (
            first in self._old.strings
            and second in self._new.strings
            and second not in self._old.strings
        )

    def _cancel_loose_pieces(self) -> None:
        waiting: dict[Hashable, list[Piece]] = {}
        for piece in reversed(self._loose[0]):
            waiting.setdefault(self._old.key(piece), []).append(piece)
        added = []
        for piece in self._loose[1]:
            if equal := waiting.get(self._new.key(piece)):
                equal.pop()
            else:
                added.append(piece)
        removed = sorted(piece for pieces in waiting.values() for piece in pieces)
        # A constant that an instruction loads is reported with that instruction.
        loaded = [
            {pair[side].target for pair in self._replaced if pair[side].size > 0} for side in (0, 1)
        ]
        for piece in removed:
            if piece.address not in loaded[0] and self._old.image(*piece) not in self._new.strings:
                self._report(piece, None)
        for piece in added:
            if piece.address not in loaded[1] and self._new.image(*piece) not in self._old.strings:
                self._report(None, piece)

    def _compare_variables(self) -> None:
        """Variables that start as zeros have no bytes to differ, only names and sizes."""
        paired = self._addresses.variables
        for old, new in paired.items():
            if old.size != new.size and not any(self._new.image(new.address, new.size)):
                self._report_size(Piece(old.address, old.size), Piece(new.address, new.size))
        for piece in self._old.zeroed_only_here(self._new, set(self._addresses.pairs)):
            self._report_size(piece, None)
        for piece in self._new.zeroed_only_here(self._old, set(self._addresses.pairs.values())):
            self._report_size(None, piece)

    def _report_size(self, old: Piece | None, new: Piece | None) -> None:
        texts = [f"{piece.size} zero bytes" if piece else None for piece in (old, new)]
        self._add(old, new, False, texts[0], texts[1])

    def _compare_strings(self) -> None:
        old, new = self._old, self._new
        removed = {text: at for text, at in old.strings.items() if not new.has_string(text)}
        added = {text: at for text, at in new.strings.items() if not old.has_string(text)}
        for first, second in dict.fromkeys(self._string_pairs()):
            if first in removed or second in added:
                removed.pop(first, None)
                added.pop(second, None)
                self._report_texts(
                    Piece(old.strings[first], len(first)), Piece(new.strings[second], len(second))
                )
        for text, address in added.items():
            self._report_texts(None, Piece(address, len(text)))
        for text, address in removed.items():
            self._report_texts(Piece(address, len(text)), None)

    def _string_pairs(self) -> Iterator[tuple[bytes, bytes]]:
        for old, new in self._replaced:
            first, second = (
                self._old.program.string_at(old.target),
                self._new.program.string_at(new.target),
            )
            if first in self._old.strings and second in self._new.strings:
                yield first, second

    def _report(self, old: Piece | None, new: Piece | None) -> None:
        texts = [
            data.text_around(it) if it else None
            for data, it in ((self._old, old), (self._new, new))
        ]
        if all(text or not piece for text, piece in zip(texts, (old, new), strict=True)):
            self._report_texts(*texts)
        else:
            self._add(old, new, False, old and self._old.shown(old), new and self._new.shown(new))

    def _report_texts(self, old: Piece | None, new: Piece | None) -> None:
        first = decode(self._old.memory.read(*old)) if old else None
        second = decode(self._new.memory.read(*new)) if new else None
        self._add(old, new, True, first, second)

    def _add(
        self,
        old: Piece | None,
        new: Piece | None,
        is_text: bool,
        first: str | None,
        second: str | None,
    ) -> None:
        data, address = (self._new, new.address) if new else (self._old, old.address if old else 0)
        area = data.memory.area_at(address) or data.memory.area_at(address - 1)
        spans = old and self._old.span(old), new and self._new.span(new)
        section = area.name if area else ""
        change = DataChange(
            status_of(old, new),
            "string" if is_text else "data",
            section,
            data.name(address),
            *spans,
            first,
            second,
            data.users(address),
        )
        self.found.append(change)
