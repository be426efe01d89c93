"""JSON written as it is produced, so that a long listing is never held whole."""

import json
from collections.abc import Callable, Iterator
from itertools import islice

from binutils.views.output import Output

SCHEMA_VERSION = 1

_BATCH = 250  # Memory for more would be asked of the system anew each time.
encode_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Rows:
    """A long array of plain values, encoded in batches."""

    def __init__(self, values: Iterator[object]) -> None:
        self.values = values


class EncodedRows:
    """A long array whose elements are JSON already."""

    def __init__(self, texts: Iterator[str]) -> None:
        self.texts = texts


class Streamed:
    """A value that writes its own JSON."""

    def __init__(self, write: Callable[[Output], None]) -> None:
        self.write = write


def members(values: dict[str, object]) -> str:
    """The keys and values as they go on an object that has been begun."""
    return "," + encode_json(values)[1:-1] if values else ""


def write_json(out: Output, value: object) -> None:
    """Lists are encoded whole. Dicts and iterators may also hold the lazy kinds of value.

    A callable is called when its turn comes, for a value that depends on what came before.
    """
    if isinstance(value, dict):
        out.write("{")
        for position, (key, item) in enumerate(value.items()):
            out.write(f"{',' if position else ''}{encode_json(key)}:")
            write_json(out, item)
        out.write("}")
    elif isinstance(value, Rows):
        batches = iter(lambda: list(islice(value.values, _BATCH)), [])
        _write_array(out, (encode_json(batch)[1:-1] for batch in batches))
    elif isinstance(value, EncodedRows):
        _write_array(out, iter(lambda: ",".join(islice(value.texts, _BATCH)), ""))
    elif isinstance(value, Streamed):
        value.write(out)
    elif isinstance(value, Iterator):
        out.write("[")
        for position, item in enumerate(value):
            out.write("," if position else "")
            write_json(out, item)
        out.write("]")
    elif callable(value):
        write_json(out, value())
    else:
        out.write(encode_json(value))


def _write_array(out: Output, runs: Iterator[str]) -> None:
    out.write("[")
    for position, run in enumerate(runs):
        out.write("," if position else "")
        out.write(run)
    out.write("]")
