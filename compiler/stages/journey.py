"""One file taken through the compiler, with a record of each stage that is asked for."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from binutils.diagnostics import UsageError
from binutils.suggestions import suggestion
from compiler import pipeline
from compiler.backend.emit import Onlooker
from compiler.backend.machine import MachineFunction
from compiler.backend.writer import Writer
from compiler.diagnostics import Reporter
from compiler.ir.model import Datum, Function, Module, Symbol
from compiler.lower.unit import lower_unit
from compiler.options import CompileOptions
from compiler.parse.syntax import TranslationUnit
from compiler.parse.unit import parse_unit
from compiler.sema.tree import Unit
from compiler.sema.unit import analyse_unit
from compiler.stages import syntax_tree, typed_tree
from compiler.stages.ir_rows import FunctionRows, datum_rows
from compiler.stages.machine_rows import MachineRows
from compiler.stages.names import Names
from compiler.stages.outline import Twig, outline
from compiler.stages.passes import FIRST_IN_BACK_END
from compiler.stages.rows import OwnFile, Row


class Focus(NamedTuple):
    """What is shown: by default, all that the user's own file holds."""

    functions: tuple[str, ...] = ()
    with_headers: bool = False


class Step(NamedTuple):
    """One run of a pass on one function."""

    name: str
    run: int  # From 1, since some passes come again.
    function: Function
    before: list[Row]
    after: list[Row]  # The very same list if nothing changed.


class Journey(Onlooker):
    """A stage is run when it is first needed. Take the trees before the IR."""

    def __init__(
        self, text: str, path: str, options: CompileOptions, reporter: Reporter, focus: Focus
    ) -> None:
        self.path = path
        self.options = options.copy()
        self.options.debug = True  # For the places of values; nothing describes them in DWARF.
        self.reporter = reporter
        self.focus = focus
        self.preprocessor = pipeline.make_preprocessor(self.options, reporter)
        self.tokens = self.preprocessor.run(text, path)
        self.own = OwnFile(self.tokens)
        self.on_step: Callable[[Step], None] | None = None
        self.unwatched: set[str] = set()  # Passes of the optimiser that `on_step` can do without.
        self._names: dict[Function, Names] = {}
        self._latest: dict[Function, list[Row]] = {}
        self._runs: Counter[tuple[Function, str]] = Counter()
        self._registers: dict[int, str] = {}

    # The trees.

    @cached_property
    def syntax(self) -> TranslationUnit:
        unit = parse_unit(self.tokens, self.options, self.reporter)
        defined = [syntax_tree.name_of(item) for item in unit.items]
        for name in self.focus.functions if not self.reporter.error_count else ():
            if not name or name not in defined:
                hint = suggestion(name, defined, 0.6)
                raise UsageError(f"{self.path} defines no function '{name}'{hint}")
        return unit

    @cached_property
    def unit(self) -> Unit:
        unit = analyse_unit(self.syntax, self.options, self.reporter)
        self.reporter.stop_on_errors()
        return unit

    def is_wanted(self, name: str, is_own: bool) -> bool:
        if self.focus.functions:
            return name.removesuffix(".inline") in self.focus.functions
        return is_own or self.focus.with_headers

    def syntax_twigs(self) -> list[Twig]:
        items = [
            item
            for item in self.syntax.items
            if self.is_wanted(syntax_tree.name_of(item), self.own.holds(item.token))
        ]
        self.reporter.stop_on_errors()
        return outline(items, syntax_tree.describe)

    def typed_twigs(self) -> list[Twig]:
        entities = [
            each
            for each in self.unit.names
            if typed_tree.is_shown(each) and self.is_wanted(each.name, self.own.holds(each.token))
        ]
        entities.sort(key=lambda each: each.token.site().source.order(each.token.site().offset))
        return outline(entities, typed_tree.TypedTree().describe)

    # The IR.

    @cached_property
    def module(self) -> Module:
        """As lowering leaves it, until `optimise` is called."""
        module = lower_unit(self.unit, self.path, self.options)
        sources = {each.entity.symbol: each for each in self.unit.functions}
        for function in module.functions:
            written = sources[function.symbol].parameters
            for value, entity in zip(function.parameters, written, strict=True):
                value.name = entity.name
            self._names[function] = Names(function)
        return module

    def functions(self) -> list[Function]:
        return list(filter(self._shows, self.module.functions))

    def _shows(self, function: Function) -> bool:
        position = function.position
        name = self.source_name(function)
        return self.is_wanted(name, bool(self.own.lines_at(position)))

    def source_name(self, function: Function) -> str:
        return self._source_names.get(function.symbol, function.symbol.name)

    @cached_property
    def _source_names(self) -> dict[Symbol | None, str]:
        return {each.entity.symbol: each.entity.name for each in self.unit.functions}

    def listing(self, function: Function) -> FunctionRows:
        return FunctionRows(function, self._names[function], self.own)

    def optimise(self) -> None:
        if self.on_step is not None:
            self._latest = {each: self.listing(each).rows() for each in self.functions()}
        pipeline.transform(self.module, self.options, self._watch)

    def renumber(self) -> None:
        for names in self._names.values():
            names.restart()

    def ir_rows(self) -> list[Row]:
        parts = [self.listing(function).rows() for function in self.functions()]
        for datum, lines in self.data_lines().items():
            if self.is_wanted("", bool(lines)):
                parts.append(datum_rows(datum, lines))
        return [row for part in parts for row in [Row(""), *part]][1:]

    def data_lines(self) -> dict[Datum, tuple[int, ...]]:
        """A literal belongs to the first line that names it."""
        module, own = self.module, self.own
        users: dict[Symbol | None, tuple[int, ...]] = {}
        for value in (v for f in module.functions for block in f.blocks for v in block.values):
            for operand in value.operands:
                if operand.symbol is not None and not users.get(operand.symbol):
                    users[operand.symbol] = own.lines_at(value.position)
        for datum in module.data:
            for reference in datum.references:
                users.setdefault(reference.symbol, own.lines_at(datum.position))
        return {
            each: own.lines_at(each.position) if each.position else users.get(each.symbol, ())
            for each in module.data
        }

    def _watch(self, name: str, function: Function) -> None:
        self._names[function].follow()
        if function in self._latest and name not in self.unwatched:
            self._record(name, function, self.listing(function).rows())

    def _record(self, name: str, function: Function, rows: list[Row]) -> None:
        before = self._latest[function]
        if [row.text for row in rows] == [row.text for row in before]:
            rows = before
        self._latest[function] = rows
        self._runs[function, name] += 1
        if self.on_step is not None:
            self.on_step(Step(name, self._runs[function, name], function, before, rows))

    # The back end.

    def write_assembly(self, *onlookers: Onlooker) -> str:
        """After `optimise`."""
        everyone = [self, *onlookers]
        return pipeline.write_assembly(
            self.module, self.tokens, self.options, self.reporter, everyone
        )

    def step(self, name: str, function: MachineFunction, writer: Writer) -> None:
        source = function.source
        if source not in self._latest:
            return
        if name == FIRST_IN_BACK_END:
            values = source.parameters + [each for block in source.blocks for each in block.values]
            label = self._names[source].label
            self._registers = {each.index: f"v.{label(each)[1:]}" for each in values if each.name}
        rows = MachineRows(function, writer.machine, self._registers, self.own).rows()
        self._record(name, source, rows)
