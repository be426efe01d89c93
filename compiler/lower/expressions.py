"""Lowering expressions: for their value, their address or a branch.

Where C leaves the order of evaluation open it is mostly GCC's, which programs rely on unawares.
"""

# Compiled by mypyc.

from abc import abstractmethod

from compiler.ir import ops
from compiler.ir.builder import Builder, Merge, address_of, constant, undefined
from compiler.ir.folding import is_commutative, is_comparison
from compiler.ir.model import Block, Value
from compiler.ir.types import I32, VOID
from compiler.lower.conversions import convert, wrapped
from compiler.lower.objects import Objects
from compiler.lower.passing import Signatures, value_type
from compiler.options import CompileOptions
from compiler.sema import tree, types
from compiler.sema.tree import Expression, Label, Statement
from compiler.tokens import Token


def _is_link(expression: Expression) -> bool:
    """Whether it may be one of a long chain that nests in the first operand."""
    if expression.form == tree.OPERATION:
        return expression.number < ops.PHI
    return expression.form == tree.CONVERT


class ExpressionLowering(Objects):
    def __init__(self, code: Builder, options: CompileOptions, signatures: Signatures) -> None:
        super().__init__(code, options, signatures.records)
        self.signatures = signatures
        self.takes_last_argument_first = options.target.takes_last_argument_first
        self.chain: list[Expression] = []

    @abstractmethod
    def statement(self, statement: Statement) -> None: ...

    @abstractmethod
    def locate(self, token: Token) -> None: ...

    def address(self, place: Expression) -> Value:
        form = place.form
        if form == tree.VARIABLE:
            assert place.entity is not None
            return self.variable(place.entity)
        if form == tree.DEREFERENCE:
            return self.value(place.operands[0])
        if form == tree.MEMBER:
            return self.code.offset(self.address(place.operands[0]), place.number)
        return self.value(place)

    def value(self, expression: Expression) -> Value:
        """If the type is void, what this gives is of no use."""
        form = expression.form
        if form <= tree.MEMBER:
            return self.read(self.address(expression), expression)
        if form == tree.CONSTANT:
            return constant(max(expression.type.ir_type, I32), expression.number)
        if _is_link(expression):
            return self._chain(expression)
        operands = expression.operands
        if form == tree.ADDRESS:
            return self.address(operands[0])
        if form == tree.ASSIGN:
            return self._assignment(operands[0], operands[1])
        if form == tree.CALL:
            return self._call(expression, self._call_operands(expression))
        if form == tree.HELD:
            assert isinstance(expression.detail, Value)
            return expression.detail
        if form == tree.UPDATE:
            return self._update(expression)
        if form == tree.CONDITIONAL:
            return self._conditional(expression)
        if form == tree.AND or form == tree.OR:
            return self._truth(expression)
        if form == tree.SEQUENCE:
            return self.value(self._all_but_last(operands))
        if form == tree.LET:
            operands[0].detail = self.value(operands[1])
            return self.value(operands[2])
        if form == tree.EXPECT:
            return self.value(operands[0])
        return self._rare_value(expression)

    def _rare_value(self, expression: Expression) -> Value:
        form, type, detail = expression.form, expression.type, expression.detail
        if form == tree.OPERATION:
            return self._effect(expression)
        if isinstance(detail, Label):
            assert detail.symbol is not None
            return address_of(detail.symbol, self.word_type)
        if form == tree.VA_ARGUMENT:
            state = self.value(expression.operands[0])
            address = self.code.add(ops.VA_ARGUMENT, self.word_type, [state])
            address.detail = self.signatures.passed(type)
            is_record = type.kind == types.RECORD
            return address if is_record else self.load(address, type, type.plain.alignment, 0)
        assert isinstance(detail, Statement)
        self.statement(detail)
        if not expression.operands:
            return undefined(VOID)
        value = self.value(expression.operands[0])
        is_record = type.kind == types.RECORD
        return self.copied(value, type, type.plain.alignment, 0) if is_record else value

    def _all_but_last(self, sequence: list[Expression]) -> Expression:
        for index in range(len(sequence) - 1):
            self.value(sequence[index])
        return sequence[-1]

    # Arithmetic.

    def _chain(self, expression: Expression) -> Value:
        chain = self.chain
        start = len(chain)
        while _is_link(expression):
            chain.append(expression)
            expression = expression.operands[0]
        if expression.form == tree.VARIABLE and self._reads_variable_last(chain[-1]):
            link = chain.pop()
            right = self.value(link.operands[1])
            value = self._binary(link, self.value(expression), right)
        else:
            value = self.value(expression)
        while len(chain) > start:
            value = self._apply(chain.pop(), value)
        return value

    def _reads_variable_last(self, link: Expression) -> bool:
        """In `x + f()`, GCC calls first."""
        if link.form != tree.OPERATION or link.type.kind == types.POINTER:
            return False
        is_symmetric = is_commutative(link.number) or is_comparison(link.number)
        return is_symmetric and link.operands[1].form > tree.CONSTANT

    def _exposed(self, address: Value) -> Value:
        if address.op == ops.CONSTANT or self.options.optimisation == "0":
            return address
        number = self.code.add(ops.COPY, address.type, [address])
        number.flags = ops.EXPOSED
        return number

    def _apply(self, link: Expression, first: Value) -> Value:
        type, operands = link.type, link.operands
        if link.form == tree.CONVERT:
            is_scalar = type.kind <= types.POINTER
            is_of_pointer = operands[0].type.kind == types.POINTER
            if is_of_pointer and type.kind == types.INTEGER and not link.number:
                first = self._exposed(first)
            return convert(self.code, first, operands[0].type, type) if is_scalar else first
        if len(operands) == 2:
            return self._binary(link, first, self.value(operands[1]))
        value = self.code.unary(link.number, max(type.ir_type, I32), first)
        if link.number == ops.OBJECT_SIZE:
            value.number = link.alignment
        return wrapped(self.code, value, type) if type.kind == types.INTEGER else value

    def _binary(self, link: Expression, left: Value, right: Value) -> Value:
        op, type = link.number, link.type
        if type.kind != types.INTEGER:
            return self.code.binary(op, left, right)
        cannot_wrap = op <= ops.MULTIPLY and type.is_signed and not link.may_wrap
        flags = ops.NO_SIGNED_WRAP if cannot_wrap and not self.options.signed_overflow_wraps else 0
        value = self.code.binary(op, left, right, flags)
        return wrapped(self.code, value, type) if type.bits > 32 else value

    def _effect(self, operation: Expression) -> Value:
        op, code = operation.number, self.code
        operands = [self.value(operand) for operand in operation.operands]
        if op >= ops.JUMP:
            return code.end(op, operands, [])
        if op == ops.ATOMIC_SWAP_IF:
            return self.atomically(op, operands, operation.type)
        if op == ops.ZERO_MEMORY:
            zeroed = operation.operands[0].type.base
            code.bulk(op, operands, zeroed.size, zeroed.alignment, 0)
            return undefined(VOID)
        value = code.add(op, value_type(operation.type, self.word_type), operands)
        value.alignment = operation.alignment
        return value

    # Assignment.

    def _assignment(self, place: Expression, source: Expression) -> Value:
        if source.form != tree.CALL:
            value = self.value(source)
            return self.write(self.address(place), place, value)
        # In `a[i] = f(x)`, GCC finds the element after the arguments and before the call.
        operands = self._call_operands(source)
        address = self.address(place)
        if self._may_receive_result(place, address):
            return self._call(source, operands, address)
        return self.write(address, place, self._call(source, operands))

    def _may_receive_result(self, place: Expression, address: Value) -> bool:
        """A struct that is being declared holds nothing yet that the callee could want."""
        type = place.type
        if type.kind != types.RECORD or place.form != tree.VARIABLE or address.op != ops.SLOT:
            return False
        is_plain = not type.qualifiers & (types.VOLATILE | types.ATOMIC)
        is_aligned = address.alignment >= type.plain.alignment
        return is_plain and is_aligned and place.number == tree.NEW_OBJECT

    def _update(self, update: Expression) -> Value:
        place, held = update.operands[0], update.operands[1]
        address = self.address(place)
        if place.type.qualifiers & types.ATOMIC:
            return self._atomic_update(update, address)
        old = self.read(address, place)
        held.detail = old
        new = self.write(address, place, self.value(update.operands[2]))
        return old if update.number == 1 else new

    def _atomic_update(self, update: Expression, address: Value) -> Value:
        type, again, done = update.operands[0].type, Block(), Block()
        self.code.enter(again)
        bits = self.atomically(ops.ATOMIC_LOAD, [address], type)
        old = self.from_bits(bits, type)
        update.operands[1].detail = old
        new = self.value(update.operands[2])
        found = self.atomically(ops.ATOMIC_SWAP_IF, [address, bits, self.to_bits(new, type)], type)
        self.code.branch(self.code.binary(ops.EQUAL, found, bits), done, again, 1)
        self.code.enter(done)
        return old if update.number == 1 else new

    # Calls.

    def _call_operands(self, call: Expression) -> list[Value]:
        count = len(call.operands)
        operands = [self.value(call.operands[0])] * count
        for step in range(1, count):
            index = count - step if self.takes_last_argument_first else step
            operands[index] = self.value(call.operands[index])
        return operands

    def _call(self, call: Expression, operands: list[Value], room: Value | None = None) -> Value:
        function, type = call.operands[0].type.base, call.type
        if function.has_prototype and not function.is_variadic:
            signature = self.signatures.of_function(function)
        else:
            signature = self.signatures.of_call(function, [each.type for each in call.operands[1:]])
        is_record = type.kind == types.RECORD
        if is_record:
            operands.append(room or self.room(type))
        self.locate(call.token)
        result_type = VOID if is_record else value_type(type, self.word_type)
        result = self.code.add(ops.CALL, result_type, operands)
        result.detail = signature
        callee = operands[0]
        if callee.op == ops.GLOBAL and callee.symbol is not None and callee.symbol.never_returns:
            self.code.end(ops.UNREACHABLE, [], [])
        if is_record:
            return operands[-1]
        return wrapped(self.code, result, type) if type.kind <= types.INTEGER else result

    # Conditions.

    def branch(self, condition: Expression, yes: Block, no: Block, likelihood: int = 0) -> None:
        later: list[tuple[Block, Expression, Block, Block, int]] = []
        while True:
            form, operands = condition.form, condition.operands
            if form == tree.AND or form == tree.OR:
                middle = Block()
                later.append((middle, operands[1], yes, no, likelihood))
                yes, no = (middle, no) if form == tree.AND else (yes, middle)
                likelihood = max(likelihood, 0) if form == tree.AND else min(likelihood, 0)
            elif form == tree.SEQUENCE:
                condition = self._all_but_last(operands)
                continue
            elif form == tree.EXPECT:
                likelihood = 1 if condition.number else -1
            elif _is_comparison_with_zero(condition):
                if condition.number == ops.EQUAL:
                    yes, no, likelihood = no, yes, -likelihood
            elif not _keeps_truth(condition):
                break
            condition = operands[0]
        self.code.branch(self.value(condition), yes, no, likelihood)
        while later:
            middle, condition, yes, no, likelihood = later.pop()
            self.code.enter(middle)
            self.locate(condition.token)
            self.branch(condition, yes, no, likelihood)

    def _truth(self, condition: Expression) -> Value:
        yes, no, merge = Block(), Block(), Merge(I32)
        self.branch(condition, yes, no)
        self.code.enter(yes)
        self.code.bring(merge, constant(I32, 1))
        self.code.enter(no)
        self.code.bring(merge, constant(I32, 0))
        return self.code.merged(merge)

    def _conditional(self, expression: Expression) -> Value:
        code = self.code
        merge = Merge(value_type(expression.type, self.word_type))
        while expression.form == tree.CONDITIONAL:
            yes, no = Block(), Block()
            self.branch(expression.operands[0], yes, no)
            code.enter(yes)
            code.bring(merge, self.value(expression.operands[1]))
            code.enter(no)
            expression = expression.operands[2]
        code.bring(merge, self.value(expression))
        return code.merged(merge)


def _is_comparison_with_zero(condition: Expression) -> bool:
    if condition.form != tree.OPERATION or condition.number not in (ops.EQUAL, ops.NOT_EQUAL):
        return False
    right = condition.operands[1]
    return right.form == tree.CONSTANT and right.number == 0 and right.type.kind != types.FLOAT


def _keeps_truth(conversion: Expression) -> bool:
    if conversion.form != tree.CONVERT:
        return False
    source, target = conversion.operands[0].type, conversion.type
    return source.kind != types.FLOAT and (target.kind == types.BOOL or target.bits >= source.bits)
