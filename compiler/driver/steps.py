"""Taking each input as far as is asked, and linking what comes of them."""

import os
import sys

from binutils.cli.command import Console, explain
from binutils.diagnostics import BinutilsError, FormatError, UsageError
from binutils.files import is_among, read_source, replace_file, source_text
from binutils.text import encode, escape
from compiler import pipeline
from compiler.diagnostics import CompileError, Message, Reporter
from compiler.driver.assembling import assemble
from compiler.driver.dependencies import KINDS, make_rule
from compiler.driver.request import (
    ASSEMBLE,
    ASSEMBLY,
    ASSEMBLY_WITH_CPP,
    CHECK,
    COMPILE,
    FOR_THE_LINKER,
    HEADER,
    LINK,
    PREPROCESS,
    PREPROCESSED,
    SHOW,
    Input,
    Request,
)
from compiler.preprocess.headers import Headers
from compiler.preprocess.output import Output, TextOutput
from compiler.preprocess.preprocessor import Preprocessor

_QUESTIONS = ("dump", "print-")
_ABOUT_STAGES = ("print-passes", "print-diff", "print-function", "print-headers")


class Driver:
    def __init__(self, request: Request, console: Console) -> None:
        self._request = request
        self._arguments = request.arguments
        self._console = console
        self._read = {each.path for each in request.inputs}  # No output may replace one of these.
        self._objects: dict[str, bytes] = {}  # By the name of the source.

    def run(self) -> None:
        request = self._request
        if request.shows_stages or any(name in self._arguments for name in _ABOUT_STAGES):
            from compiler.driver.stage_options import check_stage_options

            if not check_stage_options(request, self._console):
                return
        elif asked := [each for each in self._arguments.given if each[0].startswith(_QUESTIONS)]:
            from compiler.driver.queries import answer

            self._console.out.line(answer(request, *asked[0]))
            return
        if "v" in self._arguments:
            self._describe()
        if request.inputs or "l" in self._arguments or "Wl" in self._arguments:
            self._check()
            for source in request.inputs:
                self._attempt(source)
            if request.last_step == LINK and not self._console.status:
                self._link()
        elif "v" not in self._arguments:
            raise UsageError("no input files")

    def _tell(self, lines: list[str]) -> None:
        self._console.report("\n".join(map(escape, lines)))

    def _describe(self) -> None:
        from compiler.driver import queries

        self._tell(queries.version_lines(self._request))
        if any(each.language != FOR_THE_LINKER for each in self._request.inputs):
            headers = Headers(self._request.options)
            self._tell(queries.search_lines(headers.folders, headers.first_bracketed))

    def _check(self) -> None:
        request = self._request
        sources = [each for each in request.inputs if each.language != FOR_THE_LINKER]
        if request.output and len(sources) > 1 and request.last_step not in (LINK, CHECK, SHOW):
            raise UsageError("cannot use '-o' with '-c', '-S' or '-E' and several files")
        if request.output:
            self._protect(request.output)

    def _protect(self, output: str) -> None:
        if is_among(output, self._read):
            raise BinutilsError(f"'{output}' is both an input and an output")

    def _write(self, path: str, content: str | bytes) -> None:
        data = encode(content) if isinstance(content, str) else content
        if path == "-":
            self._console.out.stream.write(data)
        else:
            self._protect(path)
            replace_file(path, [data])

    def _attempt(self, source: Input) -> None:
        """One input's failure does not stop the others from being compiled."""
        try:
            if source.language != FOR_THE_LINKER:
                self._translate(source)
            elif os.stat(source.path) and not self._is_linking():
                self._console.say(f"warning: {source.path}: unused, since nothing is linked")
        except CompileError:
            self._console.status = 1  # Its messages have been shown.
        except BrokenPipeError:
            raise
        except (FormatError, OSError) as error:
            self._console.fail(f"error: {explain(error)}")

    def _is_linking(self) -> bool:
        return self._request.last_step == LINK or "explain" in self._arguments

    def _translate(self, source: Input) -> None:
        last_step = self._request.last_step
        if source.language == HEADER and last_step > CHECK:
            raise FormatError(source.path, "precompiled headers are not supported")
        text = _text_of(source)
        if last_step != SHOW:
            result = text if source.language == ASSEMBLY else self._assembly_from(source, text)
            if last_step >= ASSEMBLE:
                self._assemble(source, result)
        if self._request.shows_stages and source.language not in (ASSEMBLY, ASSEMBLY_WITH_CPP):
            self._show(source, text)

    def _show(self, source: Input, text: str) -> None:
        from compiler.driver.showing import Showing

        request, arguments = self._request, self._arguments
        is_first = request.last_step <= PREPROCESS  # Otherwise its warnings have been shown.

        def listen(message: Message) -> None:
            if is_first or message.severity.endswith("error"):
                self._console.report(str(message))

        showing = Showing(request, source, text, listen)
        outputs = []
        if "print-after" in arguments or "print-before" in arguments:
            if request.output == "-" and request.last_step != SHOW:  # That stream is taken.
                self._console.report(showing.passes())
            else:
                outputs.append(("-", showing.passes()))
        if (stage := arguments.last("emit")) is not None:
            outputs.append((request.output or "-", showing.stage(stage)))
        if (page := arguments.last("explain")) is not None:
            outputs.append((page, showing.page()))
        self._read.update(showing.headers)
        for path, content in outputs:
            self._write(path, content)

    def _assemble(self, source: Input, text: str) -> None:
        from binutils.asm.errors import AssemblyError

        is_written = source.language in (ASSEMBLY, ASSEMBLY_WITH_CPP)
        try:
            data, warnings = assemble(self._request, text, source.name, is_written)
        except AssemblyError as error:
            self._console.report(str(error))
            self._console.status = 1
            return
        for warning in warnings:
            self._console.report(warning)
        if self._request.last_step == ASSEMBLE:
            self._write(self._request.output or f"{source.stem}.o", data)
        else:
            self._keep(source, ".o", data)
            self._objects[source.name] = data

    def _assembly_from(self, source: Input, text: str) -> str:
        """Writes the outputs of the steps before the assembler."""
        request, options = self._request, self._request.options_for(source)
        reporter = Reporter(options, lambda message: self._console.report(str(message)))
        preprocessor = pipeline.make_preprocessor(options, reporter)
        is_only_text = request.last_step == PREPROCESS or options.is_assembly
        if is_only_text:
            result = self._preprocess(preprocessor, text, source.name)
        else:
            self._keep_preprocessed(source, text)
            tokens = preprocessor.run(text, source.name)
            unit = pipeline.analyse(tokens, options, reporter)
            is_wanted = request.last_step > CHECK
            result = (
                pipeline.generate(unit, tokens, source.name, options, reporter) if is_wanted else ""
            )
        self._read.update(preprocessor.headers.read)
        # As with GCC, text on the standard output does not wait to be free of errors.
        if request.output or request.last_step != PREPROCESS:
            reporter.stop_on_errors()
        if self._arguments.last_of(*KINDS) and source.language != PREPROCESSED:
            self._write_rule(source, preprocessor.headers.read)
        if is_only_text and request.last_step in (PREPROCESS, COMPILE):
            if not self._arguments.last_of("M", "MM"):
                self._write(request.output or "-", result)
        elif request.last_step == COMPILE:
            self._write(request.output or f"{source.stem}.s", result)
        elif request.last_step > COMPILE:
            self._keep(source, ".s", result)
        reporter.stop_on_errors()
        return result

    def _preprocess(self, preprocessor: Preprocessor, text: str, name: str) -> str:
        arguments = self._arguments
        shows = self._request.last_step == PREPROCESS
        definitions = preprocessor.definitions
        if shows and arguments.last_of("M", "MM", "dM"):
            preprocessor.write(text, name, Output())
            macros = [each for each in preprocessor.macros.values() if not each.is_dynamic]
            return "".join(f"#define {definitions.complete(each).spelling()}\n" for each in macros)
        output = TextOutput(
            "P" not in arguments, definitions if shows and "dD" in arguments else None
        )
        preprocessor.write(text, name, output)
        return "".join(output.pieces)

    def _write_rule(self, source: Input, headers: dict[str, bool]) -> None:
        output = self._request.output
        if self._arguments.last_of("MD", "MMD"):
            default = f"{os.path.splitext(output or source.stem + '.o')[0]}.d"
        else:
            default = output or "-"
        is_target = output and self._request.last_step != PREPROCESS
        target = str(output) if is_target else f"{source.stem}.o"
        rule = make_rule(self._arguments, target, source.path, headers)
        self._write(self._arguments.last("MF") or default, rule)

    def _keep_preprocessed(self, source: Input, text: str) -> None:
        if "save-temps" in self._arguments and source.language != PREPROCESSED:
            options = self._request.options
            output = TextOutput(True)
            try:
                pipeline.make_preprocessor(options, Reporter(options)).write(
                    text, source.name, output
                )
            except CompileError:
                return  # The compilation that follows reports it.
            self._keep(source, ".i", "".join(output.pieces))

    def _keep(self, source: Input, suffix: str, content: str | bytes) -> None:
        """For -save-temps: beside the output, or with =cwd in the working folder."""
        if (place := self._arguments.last("save-temps")) is not None:
            folder = "" if place == "cwd" else os.path.dirname(self._request.output or "")
            self._write(os.path.join(folder, source.stem + suffix), content)

    def _link(self) -> None:
        from binutils.cli.ld import COMMAND, link
        from compiler.driver.linking import linker_words

        self._protect(self._request.output or "a.out")
        words = linker_words(self._request, [each.name for each in self._request.inputs])
        if "v" in self._arguments:
            # CMake learns the library folders from a line that starts with "ld".
            self._tell(["pyld is run in this process, as:", " ".join([" ld", *words])])
        try:
            arguments = COMMAND.read(words)
        except UsageError as error:
            raise BinutilsError(f"for the linker: {error}; see 'pyld --help'") from error
        if arguments.last_of("help", "version"):
            COMMAND.dispatch(arguments, self._console)
        else:
            link(arguments, self._console, self._objects)


def _text_of(source: Input) -> str:
    if source.path != "-":
        return read_source(source.path)
    return source_text(sys.stdin.buffer.read() if sys.stdin else b"", source.name)
