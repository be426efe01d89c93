"""The System V and GNU hash tables of dynamic symbols."""

from binutils.elf import schemas
from binutils.elf.constants import EM_ALPHA, EM_S390
from binutils.elf.headers import Section


def _sysv_entry(machine: int) -> schemas.Schema:
    # These two machines depart from the specification in their 64-bit ABIs.
    return schemas.wide if machine in (EM_ALPHA, EM_S390) else schemas.word


def sysv_symbol_count(table: Section, machine: int) -> int:
    counts = _Reader(table).take(_sysv_entry(machine), 2)
    return counts[1] if counts else 0


class SysvHash:
    def __init__(self, table: Section, machine: int) -> None:
        schema = _sysv_entry(machine)
        reader = _Reader(table)
        bucket_count, chain_count = reader.take(schema, 2) or (0, 0)
        self.buckets = reader.take(schema, bucket_count)
        self.chains = reader.take(schema, chain_count)
        self.symbol_count = len(self.chains)
        self.size = reader.offset
        self._table = table

    def bucket_lengths(self) -> list[int]:
        seen: set[int] = set()
        lengths = []
        for index in self.buckets:
            before = len(seen)
            while index:
                if index in seen or index >= len(self.chains):
                    self._table.image.warn(f"a chain of {self._table.label} loops or leaves it")
                    break
                seen.add(index)
                index = self.chains[index]
            lengths.append(len(seen) - before)
        return lengths


class GnuHash:
    def __init__(self, table: Section) -> None:
        reader = _Reader(table)
        header = reader.take_record(schemas.gnu_hash_header)
        self.first_symbol = header.get("symoffset", 0)
        self.bloom_shift = header.get("bloom_shift", 0)
        self.bloom = reader.take(schemas.wide, header.get("bloom_size", 0))
        self.buckets = reader.take(schemas.word, header.get("nbuckets", 0))
        # Nothing states how many chain entries there are: they end with the last bucket's chain.
        self.chains: list[int] = []
        last_start = max(self.buckets, default=0)
        if last_start and last_start >= self.first_symbol:
            self.chains = reader.take(schemas.word, last_start - self.first_symbol + 1)
            while self.chains and not self.chains[-1] & 1 and not reader.failed:
                self.chains += reader.take(schemas.word, 1)
        self.symbol_count = self.first_symbol + len(self.chains)
        self.size = reader.offset

    def bucket_lengths(self) -> list[int]:
        to_end = [0] * (len(self.chains) + 1)
        for place in reversed(range(len(self.chains))):
            to_end[place] = 1 if self.chains[place] & 1 else 1 + to_end[place + 1]
        first, end = max(self.first_symbol, 1), self.symbol_count
        return [to_end[i - self.first_symbol] if first <= i < end else 0 for i in self.buckets]


class _Reader:
    """Takes arrays from a table, one after another, until one does not fit."""

    def __init__(self, table: Section) -> None:
        self._table = table
        self._layout = table.image.layout
        self.offset = 0
        self.failed = False

    def _take_bytes(self, size: int) -> bytes:
        table = self._table
        if not self.failed and self.offset + size <= table.size:
            data = table.image.read(table.offset + self.offset, size, table.label)
            if len(data) == size:
                self.offset += size
                return data
        table.image.warn(f"{table.label} is too small for the counts in its header")
        self.failed = True
        return b""

    def take(self, schema: schemas.Schema, count: int) -> list[int]:
        record = self._layout.record(schema)
        return record.values(self._take_bytes(count * record.size))

    def take_record(self, schema: schemas.Schema) -> dict[str, int]:
        record = self._layout.record(schema)
        data = self._take_bytes(record.size)
        return record.unpack(data) if data else {}
