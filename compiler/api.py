"""Compiling from Python. `flags` are words of pycc's command line."""

from collections.abc import Callable, Iterable

from binutils.collector import collector_paused
from binutils.diagnostics import UsageError
from binutils.files import source_text
from binutils.text import encode
from compiler import pipeline
from compiler.diagnostics import Message, Reporter
from compiler.driver.assembling import assemble
from compiler.driver.flags import read_flags
from compiler.driver.request import Request
from compiler.preprocess.output import TextOutput

Listener = Callable[[Message], None]


def preprocess_c(
    source: str | bytes,
    flags: Iterable[str] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> str:
    """What `pycc -E` prints."""
    request = _request(flags)
    reporter = Reporter(request.options, on_message)
    output = TextOutput("P" not in request.arguments)
    pipeline.make_preprocessor(request.options, reporter).write(_text(source, name), name, output)
    reporter.stop_on_errors()
    return "".join(output.pieces)


def compile_to_assembly(
    source: str | bytes,
    flags: Iterable[str] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> str:
    """What `pycc -S` writes."""
    options, text = _request(flags).options, _text(source, name)
    with collector_paused():
        return pipeline.compile_text(text, name, options, Reporter(options, on_message))


def compile_c(
    source: str | bytes,
    flags: Iterable[str] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> bytes:
    """The object that `pycc -c` writes. Faulty inline assembly raises `AssemblyError`."""
    words = list(flags)
    text = compile_to_assembly(source, words, name, on_message)
    with collector_paused():
        return assemble(_request(words), text, name, False)[0]


def _request(flags: Iterable[str]) -> Request:
    request = Request(read_flags(list(flags)))
    if request.inputs:
        raise UsageError(f"'{request.inputs[0].path}' is not a flag")
    return request


def _text(source: str | bytes, name: str) -> str:
    return source_text(encode(source) if isinstance(source, str) else source, name)
