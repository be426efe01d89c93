"""Call frame information for the x86 PLT, so that debuggers and profilers can unwind from it."""

from binutils.leb128 import encode_signed

_DEF_CFA, _DEF_CFA_OFFSET, _DEF_CFA_EXPRESSION, _ADVANCE, _SAVED_AT = 0x0C, 0x0E, 0x0F, 0x40, 0x80
_AND, _MULTIPLY, _PLUS, _AT_LEAST, _LITERAL, _REGISTER = 0x1A, 0x1E, 0x22, 0x2A, 0x30, 0x70
_RELATIVE_LONG = 0x1B
_ENTRY_SIZE, _HEADER_PUSH_SIZE = 16, 6
# The DWARF numbers of the stack pointer and the instruction pointer, by the size of a word.
_REGISTERS = {4: (4, 8), 8: (7, 16)}


def common_entry(word: int) -> bytes:
    """The body of a CIE that describes the state just after a call."""
    stack, pointer = _REGISTERS[word]
    head = b"\x01zR\0\x01" + encode_signed(-word) + bytes((pointer, 1, _RELATIVE_LONG))
    return head + bytes((_DEF_CFA, stack, word, _SAVED_AT | pointer, 1))


def lazy_instructions(word: int, pushed_at: int) -> bytes:
    """Each entry has pushed one word from its offset `pushed_at` on; the header pushes another."""
    stack, pointer = _REGISTERS[word]
    header = [_DEF_CFA_OFFSET, 2 * word, _ADVANCE | _HEADER_PUSH_SIZE, _DEF_CFA_OFFSET, 3 * word]
    header.append(_ADVANCE | _ENTRY_SIZE - _HEADER_PUSH_SIZE)
    offset = [_REGISTER + pointer, 0, _LITERAL + _ENTRY_SIZE - 1, _AND]
    pushed = [*offset, _LITERAL + pushed_at, _AT_LEAST, _LITERAL + word, _MULTIPLY]
    frame = [_REGISTER + stack, word, *pushed, _PLUS]
    return bytes([*header, _DEF_CFA_EXPRESSION, len(frame), *frame])
