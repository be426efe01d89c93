"""The IR's operations. A comment gives the operands, then the other fields of `Value` in use."""

from typing import Final

# These stand in no block, and may be used anywhere.
CONSTANT: Final = 0  # number: an integer in two's complement range, or a float's bits.
UNDEFINED: Final = 1
SLOT: Final = 2  # The address of room in the frame. number: its size; alignment; detail: a name.
GLOBAL: Final = 3  # The address of symbol, plus number. Not of a thread-local one.
PARAMETER: Final = 4  # number: which. An aggregate's is the address of the function's own copy.

# These depend on their operands alone. Integers wrap; see NO_SIGNED_WRAP.
ADD: Final = 10  # Of integers or floats, like the next two.
SUBTRACT: Final = 11
MULTIPLY: Final = 12
AND: Final = 13
OR: Final = 14
XOR: Final = 15
SHIFT_LEFT: Final = 16  # A count is always an I32. Past the width, the result is unspecified.
SHIFT_RIGHT: Final = 17
SHIFT_RIGHT_SIGNED: Final = 18
MULTIPLY_HIGH: Final = 19  # The upper half of the unsigned product of two words.
MULTIPLY_HIGH_SIGNED: Final = 20
NEGATE: Final = 21  # Of an integer or a float.
LEADING_ZEROS: Final = 22  # These three give an I32. Of zero, the first two are unspecified.
TRAILING_ZEROS: Final = 23
COUNT_ONES: Final = 24
SWAP_BYTES: Final = 25
SELECT: Final = 26  # (condition, if not zero, if zero)
COPY: Final = 27
# Once the IR fits its target, a value wider than any register is only passed, received or returned.
JOIN: Final = 28  # (words, lowest first) gives such a value.
PART: Final = 29  # (such a value) number: which word.

# Comparisons give an I32, 0 or 1. With a NaN all but NOT_EQUAL give 0.
EQUAL: Final = 30
NOT_EQUAL: Final = 31
LESS: Final = 32  # Signed, or of floats, like the next three.
LESS_EQUAL: Final = 33
GREATER: Final = 34
GREATER_EQUAL: Final = 35
BELOW: Final = 36  # Unsigned, like the next three.
BELOW_EQUAL: Final = 37
ABOVE: Final = 38
ABOVE_EQUAL: Final = 39

EXTEND: Final = 40  # From the low part that memory_type names, with zeros.
EXTEND_SIGNED: Final = 41
TRUNCATE: Final = 42
SIGNED_TO_FLOAT: Final = 43
UNSIGNED_TO_FLOAT: Final = 44
FLOAT_TO_SIGNED: Final = 45
FLOAT_TO_UNSIGNED: Final = 46
CONVERT_FLOAT: Final = 47
REINTERPRET: Final = 48  # Between I32 and F32, or I64 and F64.
THREAD_LOCAL: Final = 49  # The address of this thread's copy of symbol.

# The optimiser and the fitting make these only where `Abilities` says that the target has them.
ROTATE_LEFT: Final = 50  # (an I32 or a word, an I32) The count is taken modulo the width.
ROTATE_RIGHT: Final = 51
ABSOLUTE: Final = 52  # Of a float that a register holds, like the next.
SQUARE_ROOT: Final = 53
# Of pairs of words. A count is an I32, and is taken modulo the width of one word.
FUNNEL_LEFT: Final = 54  # (high, low, count) gives the high word of the pair shifted left.
FUNNEL_RIGHT: Final = 55  # (low, high, count) gives the low word of the pair shifted right.
# (high, high, low, low) give the high word of the sum or difference. The fitting puts the ADD or
# SUBTRACT of the two low words just before, where its carry may be used if it is still there.
ADD_HIGH: Final = 56
SUBTRACT_HIGH: Final = 57
# Questions to the optimiser, which it answers before the IR is fitted.
IS_CONSTANT: Final = 58  # (an integer) gives an I32.
# (an address) gives at least the bytes from there to its object's end. number: the flags below.
OBJECT_SIZE: Final = 59

# These too depend on their operands alone, but with integers they may trap, so they must not
# move out of a condition.
DIVIDE: Final = 60  # Signed, or of floats.
DIVIDE_UNSIGNED: Final = 61
REMAINDER: Final = 62
REMAINDER_UNSIGNED: Final = 63

PHI: Final = 65  # An operand for each of the block's predecessors, in their order.

# Memory. Each has an alignment, which may be less than the natural one, and may be VOLATILE.
LOAD: Final = 70  # (address) memory_type, extended by its sign if SIGNED; number: an alias class.
STORE: Final = 71  # (address, value) memory_type; number: an alias class. Class 0 aliases all.
COPY_MEMORY: Final = 72  # (to, from) number: the size. The two are the same or do not overlap.
ZERO_MEMORY: Final = 73  # (address) number: the size.
# All are sequentially consistent, work on an integer memory_type, and extend with zeros.
ATOMIC_LOAD: Final = 74  # (address)
ATOMIC_STORE: Final = 75  # (address, value)
ATOMIC_SWAP_IF: Final = 76  # (address, expected, new) gives what was there.
FENCE: Final = 77
# (address, operand) number: ADD, AND, OR, XOR, or COPY for an exchange. Gives what was there.
ATOMIC_UPDATE: Final = 78  # Only the fitting makes it.

# (callee, arguments...) detail: a Signature. For an aggregate result, one more operand comes
# last: the address to put it at, which nothing that the callee can reach overlaps.
CALL: Final = 80
VA_START: Final = 81  # (address of a va_list)
VA_ARGUMENT: Final = 82  # (address of a va_list) detail: a Passed. Gives the argument's address.
ALLOCATE: Final = 83  # (size) alignment. Gives an address on the stack.
SAVE_STACK: Final = 84
RESTORE_STACK: Final = 85  # (what SAVE_STACK gave)
FRAME_ADDRESS: Final = 86
RETURN_ADDRESS: Final = 87
ASSEMBLY: Final = 88  # (one for each of its operands) detail: an InlineAssembly. May give one.

# Each block ends in one of these. It leads to the block's `successors`.
JUMP: Final = 90
BRANCH: Final = 91  # (an I32) to the first if not zero. number: 1 or -1 if that is (un)likely.
SWITCH: Final = 92  # (an integer) detail: Cases. The first successor is the default.
JUMP_INDIRECT: Final = 93  # (address) to any of the blocks that have a `symbol`.
RETURN: Final = 94  # (), (value) or, from the pass `by-value`, the two words of an aggregate.
UNREACHABLE: Final = 95
TRAP: Final = 96

# Flags.
VOLATILE: Final = 1
SIGNED: Final = 2
NO_SIGNED_WRAP: Final = 4  # C leaves this operation's signed overflow undefined.
# On a CALL: the RETURN that follows gives its result or none, and the frame is no longer needed.
TAIL: Final = 256
# On a COPY: C made an integer of this address, so a sum with it may point into any object.
EXPOSED: Final = 8
RESTRICT: Final = 64  # Of a PARAMETER, as in C.
# Of a SLOT, for the stack protector: it holds an array, one of characters, and a long one of those.
HAS_ARRAY: Final = 512
HAS_TEXT: Final = 1024
HAS_BUFFER: Final = 2048

# What an OBJECT_SIZE asks for.
OF_MEMBER: Final = 1  # A member's end counts, where a call of MEMBER_MARK says where that is.
AT_RUN_TIME: Final = 2  # The answer need not be a constant.
MEMBER_MARK: Final = "__pycc_member"  # (a member's address, its size) gives the address.
