"""The state of the analysis: scopes, the function in hand, and what the unit has used so far."""

# Compiled by mypyc.

from collections.abc import Iterable
from typing import Final, final

from compiler.diagnostics import Reporter
from compiler.ir import model
from compiler.options import CompileOptions
from compiler.parse import syntax
from compiler.sema.tree import (
    FUNCTION,
    HELD,
    STATIC,
    Case,
    Entity,
    Expression,
    Guard,
    Label,
    Statement,
)
from compiler.sema.types import BasicTypes, CType
from compiler.tokens import Token

_MOST_GUESSES: Final = 20


@final
class Scope:
    """For each name and tag that it declares, what that hides."""

    def __init__(self) -> None:
        self.names: dict[str, Entity | None] = {}
        self.tags: dict[str, CType | None] = {}
        self.outer_types: list[tuple[Entity, CType]] = []  # Of functions that it says more of.


@final
class SwitchState:
    def __init__(self, token: Token, type: CType, guard: Guard | None) -> None:
        self.token = token
        self.type = type
        self.guard = guard
        self.cases: list[Case] = []
        self.default: Label | None = None


@final
class FunctionState:
    def __init__(self, entity: Entity, type: CType) -> None:
        self.entity = entity
        self.type = type
        self.labels: dict[str, Label] = {}
        self.addressed_labels: list[Label] = []
        self.gotos: list[tuple[Statement, Guard | None]] = []
        self.guard: Guard | None = None
        self.break_label: Label | None = None
        self.continue_label: Label | None = None
        self.switch: SwitchState | None = None
        self.undeclared: set[str] = set()
        self.forwards_arguments = False  # With `__builtin_va_arg_pack`, so it cannot stand alone.


class Context:
    """Types, expressions and statements hold one another, and meet in the last four methods."""

    def __init__(self, options: CompileOptions, reporter: Reporter) -> None:
        self.options = options
        self.reporter = reporter
        self.types = BasicTypes(options.target, options.is_char_signed)
        self.module = model.Module("")
        self.names: dict[str, Entity] = {}
        self.tags: dict[str, CType] = {}
        self.scope = Scope()
        self.outer_scopes: list[Scope] = []
        self.function: FunctionState | None = None

        self.linked: dict[str, Entity] = {}  # All that has linkage, in sight or not.
        self.skipped_functions: list[str] = []  # Declared, but known only to spelling hints.
        self.entities: list[Entity] = []  # All that has a symbol.
        self.uses: list[Entity] = []  # Those that the definition in hand names.
        self.strings: dict[tuple[bytes, str], Entity] = {}
        self.numbers: dict[str, Expression] = {}
        self.keyword_types: dict[str, CType] = {}
        self.serial = 0
        self.guesses = 0

        self.sizes: list[Expression] = []  # Sizes of arrays, still to be computed at run time.
        self.skipped = 0  # How many operands around this place are never evaluated.
        self.is_in_static_initialiser = False
        self.prototype_depth = 0
        self.pack = 0
        self.optimize_options = [""]  # What `#pragma GCC optimize` has said, at each push.
        self.pushed_packs: list[tuple[str, int]] = []
        self.visibilities: list[str] = []
        self.weak_names: dict[str, tuple[str, Token]] = {}  # With what each is an alias of.
        self.renamed: dict[str, str] = {}
        self.frowns_on_implicit = options.standard > 1989 or any(
            flag == "all" or "implicit" in flag for flag in options.warnings
        )
        self.checks_parentheses = reporter.is_enabled("parentheses")
        self.checks_formats = reporter.is_enabled("format")
        self.checks_values = reporter.is_enabled("unused-value")
        self.library: dict[str, Entity] = {}  # The functions behind names like `__builtin_abs`.

    def error(self, token: Token, cause: str) -> None:
        self.reporter.error(token, cause)

    def invalid(self, token: Token, cause: str = "") -> Expression:
        """Report the cause, if there is one, and give an expression that draws no more errors."""
        if cause:
            self.reporter.error(token, cause)
        expression = Expression(HELD, self.types.invalid, token)
        expression.is_lvalue = True
        return expression

    def warn(self, token: Token, name: str, cause: str) -> None:
        """Not of what a system header's macro has written."""
        is_foreign = token.origin is not None and token.is_in_system_header()
        if not is_foreign:
            self.reporter.warn(token, name, cause)

    def warn_if_evaluated(self, token: Token, name: str, cause: str) -> None:
        if not self.skipped:
            self.warn(token, name, cause)

    def tolerate(self, token: Token, name: str, cause: str) -> None:
        self.reporter.tolerate(token, name, cause)

    def suggestion(self, name: str, candidates: Iterable[str]) -> str:
        """A guess takes time for each candidate, so only the first few messages get one."""
        self.guesses += 1
        if self.guesses > _MOST_GUESSES:
            return ""
        from binutils.suggestions import suggestion

        is_reserved = name.startswith("_")
        known = [each for each in candidates if is_reserved or not each.startswith("_")]
        return suggestion(name, [each for each in known if each != name], 0.72, ignore_case=True)

    def open_scope(self) -> None:
        self.outer_scopes.append(self.scope)
        self.scope = Scope()

    def close_scope(self) -> None:
        for name, entity in self.scope.names.items():
            if entity is None:
                del self.names[name]
            else:
                self.names[name] = entity
        for name, type in self.scope.tags.items():
            if type is None:
                del self.tags[name]
            else:
                self.tags[name] = type
        for function, outer_type in reversed(self.scope.outer_types):
            function.type = outer_type
        self.scope = self.outer_scopes.pop()

    def bind(self, entity: Entity) -> None:
        if entity.name not in self.scope.names:
            self.scope.names[entity.name] = self.names.get(entity.name)
        self.names[entity.name] = entity

    def bind_tag(self, name: str, type: CType) -> None:
        if name not in self.scope.tags:
            self.scope.tags[name] = self.tags.get(name)
        self.tags[name] = type

    def declared_here(self, name: str) -> Entity | None:
        return self.names[name] if name in self.scope.names else None

    def unique(self, prefix: str) -> str:
        self.serial += 1
        return f"{prefix}.{self.serial}"

    def symbol_of(self, entity: Entity) -> model.Symbol:
        """Its binding and its final name are settled at the end of the unit."""
        symbol = entity.symbol
        if symbol is None:
            symbol = entity.symbol = model.Symbol(entity.name, model.LOCAL, entity.kind == FUNCTION)
            self.entities.append(entity)
        return symbol

    def use(self, entity: Entity) -> None:
        entity.is_used = entity.is_read = True
        if entity.kind == STATIC or entity.kind == FUNCTION:
            self.symbol_of(entity)
            self.uses.append(entity)

    def take_sizes(self, start: int) -> list[Expression]:
        """Those that were added since there were `start` of them."""
        sizes = self.sizes[start:]
        del self.sizes[start:]
        return sizes

    def expression(self, node: syntax.Expression) -> Expression:
        raise NotImplementedError

    def type_name(self, node: syntax.TypeName) -> CType:
        raise NotImplementedError

    def tagged_type(self, node: syntax.Node) -> CType:
        raise NotImplementedError

    def statement_expression(self, node: syntax.StatementExpression) -> Expression:
        raise NotImplementedError
