"""Working out expressions through any depth of equates, without recursion."""

# Compiled by mypyc.

from typing import Final, final

from binutils.asm.arithmetic import COMPARISONS, calculate, known_distance, wrap
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Symbol
from binutils.asm.symbols import spelling

# What is known about addresses.
READING: Final = 0  # Only distances with nothing of variable size between.
LAID_OUT: Final = 1  # Offsets within each section.
FLAT: Final = 2  # Every label's address.


@final
class Evaluator:
    def __init__(self) -> None:
        self.stage = READING
        # For each equate that was visited, its value or why it has none: "" while it is in work.
        self._values: dict[Symbol, Expr | str] = {}
        self.is_frozen = False  # Values are kept until the next `freeze`.

    def freeze(self, is_frozen: bool) -> None:
        self.is_frozen = is_frozen
        self._values.clear()

    def resolve(self, value: Expr, fold: bool = True) -> Expr:
        """`value` with equates replaced. Without `fold`, an outermost `a - b` stays as it is."""
        symbol, minus = value.symbol, value.minus
        if _is_equate(symbol) or _is_equate(minus):
            if not self.is_frozen:
                self._values.clear()
            self._visit(symbol)
            self._visit(minus)
            value = self._substitute(value)
        return self.fold(value) if fold else value

    def _visit(self, root: Symbol | None) -> None:
        """Give `root`, and all equates that it depends on, their value."""
        if root is None or self._if_unvisited(root) is None:
            return
        self._values[root] = ""
        path = [root]
        try:
            while path:
                symbol = path[-1]
                needed = self._unvisited(symbol.definition)
                if needed is None and symbol.operation is not None:
                    needed = self._unvisited(symbol.operation[1])
                if needed is None:
                    self._values[symbol] = self._work_out(symbol)
                    path.pop()
                else:
                    self._values[needed] = ""
                    path.append(needed)
        except SourceError as error:
            for symbol in path:
                self._values[symbol] = str(error)
            raise

    def _unvisited(self, value: Expr | None) -> Symbol | None:
        if value is None:
            return None
        return self._if_unvisited(value.symbol) or self._if_unvisited(value.minus)

    def _if_unvisited(self, symbol: Symbol | None) -> Symbol | None:
        if symbol is None or symbol.definition is None:
            return None
        value = self._values.get(symbol)
        if isinstance(value, str):
            raise SourceError(value or f"'{spelling(symbol)}' is defined in terms of itself")
        return symbol if value is None else None

    def _value_of(self, symbol: Symbol | None) -> Expr:
        if symbol is None or symbol.definition is None:
            return Expr(0, symbol)
        value = self._values[symbol]
        assert isinstance(value, Expr)
        return value

    def _work_out(self, symbol: Symbol) -> Expr:
        assert symbol.definition is not None
        left = self._substitute(symbol.definition)
        if symbol.operation is None:
            result = self.fold(left)
        else:
            operator, right = symbol.operation
            result = self._operate(operator, left, self._substitute(right))
        if result.is_constant and self.stage == READING and not symbol.name:
            symbol.definition, symbol.operation = result, None
        return result

    def _operate(self, operator: str, left: Expr, right: Expr) -> Expr:
        left, right = self.fold(left), self.fold(right)
        if operator == "+" or operator == "-":
            return self._sum(left, right, 1 if operator == "+" else -1)
        if left.is_constant and right.is_constant:
            return Expr(wrap(calculate(operator, left.number, right.number)))
        if operator in COMPARISONS and left.minus is None and right.minus is None:
            gap = self.fold(Expr(left.number - right.number, left.symbol, right.symbol))
            if gap.is_constant:
                return Expr(calculate(operator, gap.number, 0))
            if (operator == "==" or operator == "!=") and _differ(left.symbol, right.symbol):
                return Expr(calculate(operator, 1, 0))
        if right.is_constant and right.number == _NEUTRAL.get(operator):
            return left
        if left.is_constant and left.number == _NEUTRAL.get(operator) and operator in "*|^":
            return right
        culprit = right if left.is_constant else left
        raise SourceError(f"'{operator}' needs constants, but {explain(culprit)}")

    def _substitute(self, value: Expr) -> Expr:
        symbol, minus = value.symbol, value.minus
        if not _is_equate(symbol) and not _is_equate(minus):
            return value
        total = self._sum(self._value_of(symbol), self._value_of(minus), -1)
        number = wrap(total.number + value.number)
        return Expr(number, total.symbol, total.minus, value.modifier or total.modifier)

    def _sum(self, left: Expr, right: Expr, sign: int) -> Expr:
        if left.registers is not None or right.registers is not None:
            raise SourceError("a symbol that stands for a register is used before its definition")
        number = left.number + sign * right.number
        added = _present(left.symbol, right.symbol if sign > 0 else right.minus)
        taken = _present(left.minus, right.minus if sign > 0 else right.symbol)
        if len(added) > 1 or len(taken) > 1:
            number += self._cancel(added, taken)
        if len(added) > 1 or len(taken) > 1:
            first, second = added if len(added) > 1 else taken
            raise SourceError(
                f"'{spelling(first)}' and '{spelling(second)}' cannot both be"
                f" {'added' if len(added) > 1 else 'subtracted'}: neither is a constant"
            )
        symbol, minus = added[0] if added else None, taken[0] if taken else None
        return Expr(wrap(number), symbol, minus, left.modifier or right.modifier)

    def _cancel(self, added: list[Symbol], taken: list[Symbol]) -> int:
        """Remove the labels whose contribution is known, and return it."""
        total = 0
        for symbol in added.copy():
            for minus in taken:
                distance = self._distance(symbol, minus)
                if distance is not None:
                    total += distance
                    added.remove(symbol)
                    taken.remove(minus)
                    break
        if self.stage == FLAT:
            for sign, symbols in ((1, added), (-1, taken)):
                total += sign * sum([symbol.address for symbol in symbols if symbol.fragment])
                symbols[:] = [symbol for symbol in symbols if not symbol.fragment]
        return total

    def _distance(self, symbol: Symbol, minus: Symbol) -> int | None:
        if self.stage == READING or symbol is minus:
            return known_distance(symbol, minus)
        if symbol.fragment is None or symbol.section is not minus.section:
            return None
        return symbol.address - minus.address

    def fold(self, value: Expr) -> Expr:
        """Turn labels into numbers where their addresses allow it."""
        symbol, minus = value.symbol, value.minus
        if symbol is not None and minus is not None:
            distance = self._distance(symbol, minus)
            if distance is not None:
                return Expr(wrap(value.number + distance), None, None, value.modifier)
        if self.stage != FLAT:
            return value
        added, taken = _present(symbol, None), _present(minus, None)
        number = wrap(value.number + self._cancel(added, taken))
        return Expr(number, symbol if added else None, minus if taken else None, value.modifier)


_NEUTRAL: Final = {"*": 1, "/": 1, "|": 0, "^": 0, "<<": 0, ">>": 0}


def _is_equate(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.definition is not None


def _present(first: Symbol | None, second: Symbol | None) -> list[Symbol]:
    return [symbol for symbol in (first, second) if symbol is not None]


def _differ(first: Symbol | None, second: Symbol | None) -> bool:
    """Whether two values count as unequal though their distance is unknown."""
    if first is None or second is None:
        return True
    return first.fragment is None or first.section is not second.section


def explain(value: Expr) -> str:
    """Why a resolved `value` is not a constant."""
    if value.registers is not None:
        return f"'{value.registers[0][0]}' is a register"
    symbols = _present(value.symbol, value.minus)
    for symbol in symbols:
        if symbol.fragment is None:
            return f"'{spelling(symbol)}' is not defined"
    names = [f"'{spelling(symbol)}'" for symbol in symbols]
    sections = [symbol.fragment.section for symbol in symbols if symbol.fragment is not None]
    if len(symbols) == 1:
        return f"{names[0]} is an address in {sections[0].name}"
    if sections[0] is sections[1]:
        return f"the distance from {names[1]} to {names[0]} is not known yet"
    return f"{names[0]} is in {sections[0].name} and {names[1]} in {sections[1].name}"
