"""The `__atomic` and `__sync` built-ins. Every memory order is taken as the strongest."""

from collections.abc import Callable
from functools import partial

from compiler.ir import ops
from compiler.sema import locks, nodes
from compiler.sema.calls import call_library
from compiler.sema.conversions import cast, value
from compiler.sema.nodes import convert
from compiler.sema.operators import assignment
from compiler.sema.recipe import Recipe, Refusal
from compiler.sema.spelling import quoted
from compiler.sema.tree import Expression
from compiler.sema.types import ATOMIC, CONST, FLOAT, POINTER, CType, opaque

_OPERATORS = {"add": "+", "sub": "-", "and": "&", "or": "|", "xor": "^", "nand": "&"}
_SIZES = ("1", "2", "4", "8")  # At the end of a name, they override the pointer's type.


def atomic_builtin(name: str) -> Callable[[Recipe], Expression] | None:
    stem, _, size = name.rpartition("_")
    if size in _SIZES:
        return _EXPANDERS.get(f"{stem}_n") or atomic_builtin(stem)
    if name in _EXPANDERS:
        return _EXPANDERS[name]
    for word in _OPERATORS:
        if name in (f"__atomic_fetch_{word}", f"__sync_fetch_and_{word}"):
            return partial(_modify, word, True)
        if name in (f"__atomic_{word}_fetch", f"__sync_{word}_and_fetch"):
            return partial(_modify, word, False)
    return None


class _Object:
    """What the first argument points to. It is handled as an unsigned integer of its size."""

    def __init__(self, recipe: Recipe, count: int, is_indirect: bool = False) -> None:
        is_sync = recipe.name.startswith("__sync")
        recipe.count(count - is_sync, len(recipe.nodes) if is_sync else count)
        self.recipe, self.is_indirect = recipe, is_indirect
        self.pointer = recipe.hold(recipe.pointer(0))
        self.type, size = self.pointer.type.base.plain, recipe.name.rpartition("_")[2]
        if size in _SIZES:
            self.type = recipe.types.integer_of_size(int(size), False)
        if not is_indirect and (not self.type.is_scalar() or self.type.kind == FLOAT):
            given = f"operand type {quoted(self.pointer.type)}"
            raise Refusal(f"{given} is incompatible with argument 1 of '{recipe.name}'")
        if self.type.size <= 0:
            raise recipe.wrong(0, "must point to an object of a known size other than zero")
        if self.pointer.type.base.qualifiers & CONST and "load" not in recipe.name:
            raise recipe.wrong(0, "must not be a pointer to a 'const' type")
        self.bits = recipe.types.integer_of_size(self.type.size, False)
        if is_indirect and self.type.qualified(ATOMIC).needs_lock():
            self.bits = opaque("", self.type.size, 1)
        self.place = recipe.at(self.pointer, self.bits.qualified(ATOMIC))
        self.needs_lock = self.place.type.needs_lock()

    def pointed_to(self, index: int) -> Expression:
        pointer = self.recipe.pointer(index)
        if pointer.type.base.size not in (self.type.size, -1):
            raise self.recipe.wrong(index, "points to something of another size")
        return self.recipe.at(self.recipe.hold(pointer), self.bits)

    def operand(self, index: int) -> Expression:
        recipe = self.recipe
        if self.is_indirect:
            return recipe.hold(self.pointed_to(index))
        operand = recipe.argument(index)
        type = (
            self.bits if self.type.kind == POINTER or not operand.type.is_integer() else self.type
        )
        recipe.context.skipped += 1
        operand = cast(recipe.context, operand, type, recipe.token)
        recipe.context.skipped -= 1
        return recipe.hold(convert(operand, self.bits))

    def result(self, bits: Expression, index: int) -> Expression:
        """As the built-in's value, or through the pointer that an argument is."""
        if not self.is_indirect:
            return convert(bits, self.type)
        return convert(self.recipe.assign(self.pointed_to(index), bits), self.recipe.types.void)

    def store(self, new: Expression) -> Expression:
        recipe = self.recipe
        store = assignment(recipe.context, "=", self.place, new, recipe.token)
        return convert(store, recipe.types.void)

    def update(self, old: Expression, new: Expression, gives_old: bool) -> Expression:
        if self.needs_lock:
            name = old if old.type.is_scalar() else None
            return locks.access(self.recipe.context, self.place, name, new, gives_old)
        return nodes.update(self.place, old, new, gives_old)

    def swap_if(self, expected: Expression, new: Expression) -> tuple[Expression, Expression]:
        """What was there, and whether that was expected."""
        recipe, token = self.recipe, self.recipe.token
        if not self.needs_lock:
            swap = recipe.operation(ops.ATOMIC_SWAP_IF, self.bits, self.pointer, expected, new)
            found = recipe.hold(swap)
            return found, recipe.op(found, "==", expected)
        bare = recipe.at(self.pointer, self.bits)
        found, wanted = nodes.temporary(self.bits, token), nodes.temporary(self.bits, token)
        operands = [nodes.address_of(recipe.types, each) for each in (found, wanted)]
        size = nodes.size_of(recipe.types, self.bits, token)
        is_equal = recipe.op(call_library(recipe.context, "memcmp", [*operands, size]), "==", 0)
        store = recipe.choose(is_equal, recipe.assign(bare, new), recipe.nothing())
        recipe.do(recipe.assign(wanted, expected))
        for action in locks.locked(recipe.context, [recipe.assign(found, bare), store], token):
            recipe.do(action)
        return found, is_equal


def _modify(word: str, gives_old: bool, recipe: Recipe) -> Expression:
    target = _Object(recipe, 3)
    operand, old = target.operand(1), nodes.held(target.bits, recipe.token)
    recipe.ignore_from(2)
    if target.type.kind == POINTER and target.pointer.type.base.qualifiers & ATOMIC:
        operand = recipe.op(
            operand, "*", nodes.size_of(recipe.types, target.type.base, recipe.token)
        )
    new = recipe.op(old, _OPERATORS[word], operand)
    new = convert(recipe.op(new, "^", -1) if word == "nand" else new, target.bits)
    return convert(target.update(old, new, gives_old), target.type)


def _load(is_indirect: bool, recipe: Recipe) -> Expression:
    target = _Object(recipe, 2 + is_indirect, is_indirect)
    recipe.ignore_from(1 + is_indirect)
    return target.result(value(recipe.context, target.place), 1)


def _store(is_indirect: bool, recipe: Recipe) -> Expression:
    target = _Object(recipe, 3, is_indirect)
    operand = target.operand(1)
    recipe.ignore_from(2)
    return target.store(operand)


def _exchange(is_indirect: bool, recipe: Recipe) -> Expression:
    target = _Object(recipe, 3 + is_indirect, is_indirect)
    operand, old = target.operand(1), nodes.held(target.bits, recipe.token)
    recipe.ignore_from(2 + is_indirect)
    return target.result(target.update(old, operand, True), 2)


def _compare_exchange(is_indirect: bool, recipe: Recipe) -> Expression:
    target = _Object(recipe, 6, is_indirect)
    place, new = target.pointed_to(1), target.operand(2)
    recipe.ignore_from(3)
    expected = recipe.hold(place)
    found, is_swapped = target.swap_if(expected, new)
    failure = nodes.sequence([recipe.assign(place, found)], recipe.constant(0))
    return convert(recipe.op(is_swapped, "||", failure), recipe.types.boolean)


def _compare_and_swap(gives_old: bool, recipe: Recipe) -> Expression:
    target = _Object(recipe, 4)
    expected = target.operand(1)
    found, is_swapped = target.swap_if(expected, target.operand(2))
    if gives_old:
        return convert(found, target.type)
    return convert(is_swapped, recipe.types.boolean)


def _release(recipe: Recipe) -> Expression:
    return _Object(recipe, 2).store(recipe.constant(0))


def _flag(number: int, recipe: Recipe) -> Expression:
    recipe.count(2)
    byte: CType = recipe.types.unsigned[0]
    place = recipe.at(recipe.pointer(0), byte.qualified(ATOMIC))
    recipe.ignore_from(1)
    old = nodes.update(place, nodes.held(byte, recipe.token), recipe.constant(number, byte), True)
    return convert(old, recipe.types.boolean if number else recipe.types.void)


def _fence(count: int, recipe: Recipe) -> Expression:
    recipe.count(count)
    recipe.ignore_from(0)
    return recipe.operation(ops.FENCE, recipe.types.void)


def _is_lock_free(recipe: Recipe) -> Expression:
    recipe.count(2)
    size = recipe.hold(recipe.argument(0, recipe.types.size_t))
    recipe.ignore_from(1)
    largest, op = recipe.context.options.target.widest_atomic, recipe.op
    is_power = op(op(size, "&", op(size, "-", 1)), "==", 0)
    return convert(op(is_power, "&&", op(op(size, "-", 1), "<", largest)), recipe.types.boolean)


_EXPANDERS: dict[str, Callable[[Recipe], Expression]] = {
    "__atomic_load_n": partial(_load, False),
    "__atomic_load": partial(_load, True),
    "__atomic_store_n": partial(_store, False),
    "__atomic_store": partial(_store, True),
    "__atomic_exchange_n": partial(_exchange, False),
    "__atomic_exchange": partial(_exchange, True),
    "__atomic_compare_exchange_n": partial(_compare_exchange, False),
    "__atomic_compare_exchange": partial(_compare_exchange, True),
    "__atomic_test_and_set": partial(_flag, 1),
    "__atomic_clear": partial(_flag, 0),
    "__atomic_thread_fence": partial(_fence, 1),
    "__atomic_signal_fence": partial(_fence, 1),
    "__atomic_always_lock_free": _is_lock_free,
    "__atomic_is_lock_free": _is_lock_free,
    "__sync_bool_compare_and_swap": partial(_compare_and_swap, False),
    "__sync_val_compare_and_swap": partial(_compare_and_swap, True),
    "__sync_lock_test_and_set": partial(_exchange, False),
    "__sync_lock_release": _release,
    "__sync_synchronize": partial(_fence, 0),
}
