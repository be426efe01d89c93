"""Compiling from Python. `flags` are words of pycc's command line."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from binutils.collector import collector_paused
from binutils.diagnostics import UsageError
from binutils.files import source_text
from binutils.text import encode
from binutils.words import Word, option_words
from compiler import pipeline
from compiler.diagnostics import Message, Reporter
from compiler.driver.assembling import assemble
from compiler.driver.flags import read_flags
from compiler.driver.request import C, Input, Request
from compiler.preprocess.output import TextOutput

if TYPE_CHECKING:
    from compiler.driver.showing import Showing

Listener = Callable[[Message], None]


def preprocess_c(
    source: str | bytes,
    flags: Iterable[Word] = (),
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
    flags: Iterable[Word] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> str:
    """What `pycc -S` writes."""
    from compiler.remains import Remains

    options, text, remains = _request(flags).options, _text(source, name), Remains()
    with collector_paused():
        try:
            return pipeline.compile_text(
                text, name, options, Reporter(options, on_message), remains
            )
        finally:
            remains.free()


def compile_c(
    source: str | bytes,
    flags: Iterable[Word] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> bytes:
    """The object that `pycc -c` writes. Faulty inline assembly raises `AssemblyError`."""
    words = option_words(flags)
    text = compile_to_assembly(source, words, name, on_message)
    with collector_paused():
        return assemble(_request(words), text, name, is_written=False, frees=True)[0]


def show_stage(
    source: str | bytes,
    stage: str,
    flags: Iterable[Word] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> str:
    """What `pycc --emit=STAGE` prints."""
    return _showing(source, flags, name, on_message).stage(stage)


def show_passes(
    source: str | bytes,
    passes: str = "all",
    flags: Iterable[Word] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> str:
    """What `pycc --print-after=PASSES` prints."""
    words = [f"--print-after={passes}", *option_words(flags)]
    return _showing(source, words, name, on_message).passes()


def explain_c(
    source: str | bytes,
    flags: Iterable[Word] = (),
    name: str = "source.c",
    on_message: Listener | None = None,
) -> str:
    """The page that `pycc --explain` writes."""
    return _showing(source, flags, name, on_message).page()


def _showing(
    source: str | bytes, flags: Iterable[Word], name: str, on_message: Listener | None
) -> "Showing":
    from compiler.driver.showing import Showing

    request = _request(flags)
    request.inputs.append(Input(name, C))
    request.arguments.ordered.append(("", name))
    return Showing(request, request.inputs[0], _text(source, name), on_message)


def _request(flags: Iterable[Word]) -> Request:
    request = Request(read_flags(option_words(flags)))
    if request.inputs:
        raise UsageError(f"'{request.inputs[0].path}' is not a flag")
    return request


def _text(source: str | bytes, name: str) -> str:
    return source_text(encode(source) if isinstance(source, str) else source, name)
