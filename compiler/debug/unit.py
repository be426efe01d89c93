"""The description of a unit's functions and variables, gathered as the back end writes them."""

import os

from binutils import __version__
from compiler.backend.emit import Onlooker
from compiler.backend.machine import MachineFunction
from compiler.backend.names import name_of
from compiler.backend.selection import Selector
from compiler.backend.writer import Writer
from compiler.debug.assignments import tie_values
from compiler.debug.entries import Address, Entry, Offset, UnitWriter, section
from compiler.debug.locations import Locations
from compiler.debug.places import FRAME_BASE, Frame, static_place
from compiler.debug.scopes import Scope, ScopeFinder
from compiler.debug.tracking import Tracker
from compiler.debug.types import Types
from compiler.ir import model
from compiler.ir.types import VOID
from compiler.options import CompileOptions, remapped
from compiler.sema import tree, types
from compiler.sema.tree import Entity, Function, Unit
from compiler.tokens import Token

_LANGUAGES = {1989: 0x01, 1999: 0x0C, 2011: 0x1D, 2017: 0x1D}
_INLINED = 1
_NOT_CALLABLE = 3


class Describer(Onlooker):
    """It is made once the unit is lowered, and before the optimiser runs."""

    def __init__(self, unit: Unit, options: CompileOptions) -> None:
        self._unit = unit
        self._options = options
        self._writer: Writer
        self._output = UnitWriter(options.target.word)
        self._finder = ScopeFinder()
        self._types = Types(self._declared)
        self._data: set[model.Symbol] = set()
        self._entries: list[Entry] = []
        self._origins: dict[Function, Entry] = {}  # What inlined copies refer to.
        self._code: list[str] = []  # The labels at the start and the end of each function.
        self._ranges: list[str] = []
        self._range_size = 0
        self._tracks = options.describes_variables and options.optimisation != "0"
        self._tracker: Tracker
        self._locations = Locations(options.target)
        self._constants: dict[object, int] = {}
        for function in unit.module.functions if self._tracks else []:
            tie_values(function, self._constants)

    def start(self) -> None:
        self._data = {datum.symbol for datum in self._unit.module.data}

    def selected(self, function: MachineFunction, selector: Selector) -> None:
        if self._tracks:
            self._tracker = Tracker(function, selector)

    def written(self, function: MachineFunction, selector: Selector, writer: Writer) -> None:
        self._writer = writer
        self._types.frame = Frame(selector)
        if self._tracks:
            self._locations.enter(function, selector, writer, self._tracker)
        scope = self._finder.find(writer)
        self._code += scope.bounds
        entry = self._subprogram(scope.extent.function)
        entry.attributes["frame_base"] = FRAME_BASE
        if _is_reshaped(function.source, scope.extent.function):
            entry.attributes["calling_convention"] = _NOT_CALLABLE
        self._entries.append(self._filled(entry, scope))

    def finish(self, writer: Writer) -> None:
        self._writer = writer
        self._types.frame = Frame()
        if self._options.describes_variables:
            self._describe_file_scope()
        prefixes = self._options.debug_prefix_map
        root = Entry(
            "compile_unit",
            producer=f"pycc {__version__} -O{self._options.optimisation}",
            language=_LANGUAGES[self._options.standard],
            name=remapped(self._unit.module.path, prefixes),
            comp_dir=remapped(os.getcwd(), prefixes),
            stmt_list=Offset(".Ldebug_line"),
        )
        if self._code:
            root.attributes.update(low_pc=Address("0"), ranges=self._range_list(self._code))
        root.children = self._entries + self._types.entries
        writer.file_number(self._unit.module.path)
        writer.lines += self._output.lines(root)
        if self._code:
            writer.lines += [*section(".debug_ranges"), *self._ranges, *self._address_table()]
        writer.lines += [*self._locations.lines(), *section(".debug_line")]

    def _describe_file_scope(self) -> None:
        """Of what system headers declare, only that which the program uses."""
        names = [each for each in self._unit.names if each.is_used or _is_the_users(each.token)]
        constants = [each for each in names if each.kind == tree.ENUMERATOR]
        for entity in names:
            if entity.kind == tree.TYPEDEF and _is_the_users(entity.token):
                self._typedef(entity)
        self._entries += [self._variable(each) for each in names if each.kind == tree.STATIC]
        self._types.finish()
        known = self._types.enumerators
        self._entries += [self._constant(each) for each in constants if each.name not in known]
        self._types.finish()

    def _declared(self, entry: Entry, token: Token | None) -> Entry:
        if token is not None and not (place := token.place()).path.startswith("<built-in"):
            file = self._writer.file_number(place.path)
            entry.attributes.update(decl_file=file, decl_line=place.line)
        return entry

    def _subprogram(self, function: Function) -> Entry:
        entity = function.entity
        entry = Entry("subprogram", name=entity.name, external=entity.is_external)
        if self._options.describes_variables:
            entry.attributes.update(prototyped=True, type=self._types.entry_of(function.type.base))
        return self._declared(entry, entity.token)

    def _filled(self, entry: Entry, scope: Scope) -> Entry:
        bounds, extent = scope.bounds, scope.extent
        if len(bounds) == 2:
            entry.attributes.update(low_pc=Address(bounds[0]), high_pc=Address(bounds[1]))
        else:
            entry.attributes["ranges"] = self._range_list(bounds)
        if self._options.describes_variables:
            entry.children += self._parameters(scope) if extent.outer is None else []
            for entity in extent.names:
                if entity.kind == tree.ENUMERATOR:
                    entry.children.append(self._constant(entity))
                elif entity.kind <= tree.STATIC and entity.name and not entity.is_parameter:
                    entry.children.append(self._variable(entity, scope.call))
        entry.children += [self._filled(self._inner(each), each) for each in scope.inner]
        return entry

    def _inner(self, scope: Scope) -> Entry:
        function, call = scope.extent.function, scope.call
        if scope.extent.outer is not None or call is None:
            return Entry("lexical_block")
        origin = self._origins.get(function)
        if origin is None:
            origin = self._origins[function] = self._subprogram(function)
            origin.attributes["inline"] = _INLINED
            self._entries.append(origin)
        file = self._writer.file_number(call.path)
        return Entry(
            "inlined_subroutine", abstract_origin=origin, call_file=file, call_line=call.line
        )

    def _parameters(self, scope: Scope) -> list[Entry]:
        """An old-style parameter may arrive without a name, and be converted."""
        function = scope.extent.function
        named = {each.name: each for each in function.body.names or []}
        entries = [
            self._variable(each if each.name else named.get(each.token.text, each), scope.call)
            for each in function.parameters
        ]
        for entry in entries:
            entry.tag = "formal_parameter"
        return entries + [Entry("unspecified_parameters")] * function.type.is_variadic

    def _variable(self, entity: Entity, call: model.Position | None = None) -> Entry:
        type, symbol = self._types.entry_of(entity.type), entity.symbol
        entry = Entry("variable", name=entity.name, type=type, external=entity.is_external)
        if entity in self._constants:
            entry.attributes["const_value"] = self._constants[entity]
        elif entity.kind == tree.LOCAL and self._tracks:
            entry.attributes["location"] = self._locations.place_of((entity, call))
        elif entity.kind == tree.LOCAL:
            entry.attributes["location"] = self._types.frame.place_of(entity)
        elif symbol is not None and symbol in self._data:
            entry.attributes["location"] = static_place(symbol, self._options.target)
        elif entity.is_external:
            entry.attributes["declaration"] = True
            if symbol is not None and symbol.name != entity.name:
                entry.attributes["linkage_name"] = name_of(symbol)
        return self._declared(entry, entity.token)

    def _typedef(self, entity: Entity) -> None:
        entry = self._types.entry_of(entity.type)
        if entity.type.alias != entity.name:
            entry = self._types.wrapped("typedef", entry, entity.name)
        if entry is not None and entry.tag == "typedef":
            self._declared(entry, entity.token)

    def _constant(self, entity: Entity) -> Entry:
        type = self._types.entry_of(entity.type)
        return Entry("constant", name=entity.name, type=type, const_value=entity.number)

    def _range_list(self, bounds: list[str]) -> Offset:
        start = Offset(f".Ldebug_ranges+{self._range_size}")
        self._ranges.append(f"\t{self._output.pointer}\t{', '.join(bounds)}, 0, 0")
        self._range_size += (len(bounds) + 2) * self._output.word
        return start

    def _address_table(self) -> list[str]:
        pointer, word = self._output.pointer, self._output.word
        size = 12 + (len(self._code) + 2) * word
        lines = [*section(".debug_aranges"), f"\t.long\t{size}", "\t.short\t2"]
        lines += ["\t.long\t.Ldebug_info", f"\t.byte\t{word}, 0, 0, 0, 0, 0"]
        for start, end in zip(self._code[::2], self._code[1::2], strict=True):
            lines.append(f"\t{pointer}\t{start}, {end}-{start}")
        return [*lines, f"\t{pointer}\t0, 0"]


def _is_the_users(token: Token) -> bool:
    return not token.site().is_in_system_header() and token.site().source.path != "<built-in>"


def _is_reshaped(code: model.Function, function: Function) -> bool:
    """The optimiser may change how a static function is called, so a debugger must not try."""
    signature, type = code.signature, function.type
    if signature.result.type == VOID and type.base.kind != types.VOID:
        return True
    shapes = [each.shape is not None for each in signature.parameters]
    is_same = shapes == [each.kind == types.RECORD for each in type.parameters]
    return not is_same or signature.register_count != type.register_count
