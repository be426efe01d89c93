"""The stack protector: a secret word above a function's arrays, checked before it returns.

It is added after selection, so no pass of the optimiser can see it. Setting and checking are one
instruction each to the allocator, so the secret is never spilled, and stays in no register.
"""

from compiler.backend.flow import aim, connect, make_jump
from compiler.backend.machine import (
    BRANCH,
    CALL,
    LAZY,
    LOCAL,
    NONE,
    PLAIN,
    RETURN,
    Address,
    Instruction,
    MachineBlock,
    MachineFunction,
    Slot,
)
from compiler.backend.selection import GuardCode, Selector
from compiler.ir import ops
from compiler.ir.effects import gives_aggregate
from compiler.ir.matching import first_term
from compiler.ir.model import Function, Value
from compiler.ir.types import Signature

ADDRESSED = 1  # A slot's rank is this and its IR flags, which put arrays above it.
ARRAYS = ops.HAS_ARRAY | ops.HAS_TEXT | ops.HAS_BUFFER


def add_guard(function: MachineFunction, selector: Selector) -> GuardCode | None:
    """Before allocation. None if the function is to have none."""
    source = function.source
    returns = [block for block in function.blocks if _returns(block)]
    ranks = _rank_slots(source)
    if not returns or not _needs_guard(source, selector, ranks):
        return None
    for value, rank in ranks.items():
        place = selector.places.get(value.index)
        if place is not None and place.slot is not None:
            place.slot.rank |= rank
    function.guard = Slot(LOCAL, selector.word, selector.word)
    function.has_calls = True
    code = selector.guard_code()
    entry = function.blocks[0].instructions
    for each in entry:  # Parameters on the stack lie beyond the guard, so are fetched at once.
        if each.kind == LAZY:
            each.kind = PLAIN
    selector.position = source.position
    entry.insert(0, _on_guard(selector, code.setting))
    for block in returns:
        selector.position = block.instructions[-1].position
        block.instructions.insert(-1, _on_guard(selector, code.checking))
    return code


def _returns(block: MachineBlock) -> bool:
    return bool(block.instructions) and block.instructions[-1].kind == RETURN


def _on_guard(selector: Selector, text: str) -> Instruction:
    word = selector.word_type
    selector.code = []
    place = Address(NONE, 0, selector.function.guard)
    return selector.access(text, word, selector.temporary(word), place)


def _needs_guard(source: Function, selector: Selector, ranks: dict[Value, int]) -> bool:
    level, attributes = selector.options.stack_protector, source.attributes
    if "naked" in attributes or "no_stack_protector" in attributes:
        return False
    if level == "all" or "stack_protect" in attributes:
        return True
    if level == "explicit":
        return False
    if any(rank & ops.HAS_BUFFER or (rank and level == "strong") for rank in ranks.values()):
        return True
    return any(
        value.op == ops.ALLOCATE or (level == "strong" and _fills_memory(value, selector))
        for block in source.blocks
        for value in block.values
    )


def _fills_memory(call: Value, selector: Selector) -> bool:
    """Is it given an address for its result?"""
    if not gives_aggregate(call):
        return False
    assert isinstance(call.detail, Signature)
    return selector.convention.lay_out(call.detail).result.by_reference


def _rank_slots(source: Function) -> dict[Value, int]:
    """Those that the code names, with the copies of struct parameters."""
    ranks: dict[Value, int] = {}
    for block in source.blocks:
        for value in block.values:
            for place, operand in enumerate(value.operands):
                root = first_term(operand)
                is_copy = root.op == ops.PARAMETER and _is_aggregate(source.signature, root.number)
                if root.op == ops.SLOT or is_copy:
                    rank = ranks.get(root, root.flags & ARRAYS)
                    ranks[root] = rank | ADDRESSED * _lets_out(value, place, source)
    return ranks


def _is_aggregate(signature: Signature, number: int) -> bool:
    return signature.parameters[number].shape is not None


def _lets_out(user: Value, place: int, source: Function) -> bool:
    """May what it does with this operand, an address, lead to a write beyond the variable?"""
    op, signature = user.op, user.detail
    if op == ops.ADD:
        return user.operands[1].op != ops.CONSTANT
    if op == ops.CALL and isinstance(signature, Signature):
        is_argument = 0 < place <= len(signature.parameters)
        return is_argument and not _is_aggregate(signature, place - 1)
    if op == ops.RETURN:
        return source.signature.result.shape is None
    return not ops.LOAD <= op <= ops.ZERO_MEMORY or (op == ops.STORE and place == 1)


def add_failure(function: MachineFunction, selector: Selector, code: GuardCode) -> None:
    """After allocation, end a block at each check, with a branch to the call that aborts."""
    blocks, function.blocks = function.blocks, []
    failure = function.new_block(0.0)
    function.blocks.pop()
    call = Instruction(code.failing, selector.word_type, NONE, NONE, NONE)
    call.kind, call.position = CALL, function.source.position
    failure.instructions.append(call)
    for block in blocks:
        function.blocks.append(block)
        if _returns(block):
            old = block.instructions
            end = next(place for place, each in enumerate(old, 1) if each.text == code.checking)
            check, rest = old[end - 1], function.new_block(block.frequency)
            branch = Instruction(code.branch, check.type, NONE, check.result, NONE)
            branch.kind, branch.position = BRANCH, check.position
            aim(branch, failure)
            call.position = check.position
            rest.instructions = old[end:]
            block.instructions = [*old[:end], branch, make_jump(selector.machine, rest)]
    function.blocks.append(failure)
    connect(function)
