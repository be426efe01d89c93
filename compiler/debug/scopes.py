"""Which stretches of a function's code belong to each of its blocks and inlined calls."""

from compiler.backend.writer import Writer
from compiler.ir.model import Position
from compiler.sema.tree import Extent


class Scope:
    """An extent, or one inlined copy of it."""

    def __init__(self, extent: Extent, call: Position | None, outer: "Scope | None") -> None:
        self.extent = extent
        self.call = call
        self.outer = outer
        self.depth: int = 0 if outer is None else outer.depth + 1
        self.inner: list[Scope] = []
        self.bounds: list[str] = []  # Labels: a start, an end, a start...


class ScopeFinder:
    """One serves a whole module. It adds labels to the writer's lines."""

    def __init__(self) -> None:
        self._count = 0
        self._scopes: dict[tuple[object, Position | None], Scope] = {}

    def find(self, writer: Writer) -> Scope:
        """That of the function just written."""
        self._scopes = {}
        lines = writer.lines
        current: Scope | None = None
        for index, position in writer.located:
            scope = self._scope_of(position.scope, position.call)
            if scope is not current:
                lines[index] = f"{self._cross(current, scope)}:\n{lines[index]}"
                current = scope
        lines.append(f"{self._cross(current, None)}:")
        return self._scope_of(writer.located[0][1].scope, None)

    def _scope_of(self, extent: object, call: Position | None) -> Scope:
        scope = self._scopes.get((extent, call))
        if scope is None:
            assert isinstance(extent, Extent)
            outer: Scope | None
            if extent.outer is not None:
                outer = self._scope_of(extent.outer, call)
            else:
                outer = None if call is None else self._scope_of(call.scope, call.call)
            scope = self._scopes[extent, call] = Scope(extent, call, outer)
            if outer is not None:
                outer.inner.append(scope)
        return scope

    def _cross(self, left: Scope | None, entered: Scope | None) -> str:
        """A label that bounds every scope that holds just one of the two."""
        self._count += 1
        label = f".Lscope{self._count}"
        while left is not entered:
            if left is not None and (entered is None or left.depth >= entered.depth):
                left.bounds.append(label)
                left = left.outer
            elif entered is not None:
                entered.bounds.append(label)
                entered = entered.outer
        return label
