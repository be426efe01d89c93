"""Call frame information for the x86 PLT, so that debuggers and profilers can unwind from it."""

from binutils.dwarf import constants as c
from binutils.dwarf.frame_program import advance, define_cfa_offset, instruction
from binutils.dwarf.x86 import INSTRUCTION_POINTERS, STACK_POINTERS, entry_instructions
from binutils.leb128 import encode_signed

_ENTRY_SIZE, _HEADER_PUSH_SIZE = 16, 6


def common_entry(word: int) -> bytes:
    """The body of a CIE that describes the state just after a call."""
    head = b"\x01zR\0\x01" + encode_signed(-word) + bytes((INSTRUCTION_POINTERS[word],))
    return head + bytes((1, c.DW_EH_PE_pcrel | c.DW_EH_PE_sdata4)) + entry_instructions(word)


def lazy_instructions(word: int, pushed_at: int) -> bytes:
    """Each entry has pushed one word from its offset `pushed_at` on; the header pushes another."""
    header = define_cfa_offset(2 * word, -word) + advance(_HEADER_PUSH_SIZE)
    header += define_cfa_offset(3 * word, -word) + advance(_ENTRY_SIZE - _HEADER_PUSH_SIZE)
    address = [c.DW_OP_breg0 + INSTRUCTION_POINTERS[word], 0]
    offset = [*address, c.DW_OP_lit0 + _ENTRY_SIZE - 1, c.DW_OP_and]
    pushed = [*offset, c.DW_OP_lit0 + pushed_at, c.DW_OP_ge, c.DW_OP_lit0 + word, c.DW_OP_mul]
    frame = bytes([c.DW_OP_breg0 + STACK_POINTERS[word], word, *pushed, c.DW_OP_plus])
    return header + instruction(c.DW_CFA_def_cfa_expression, len(frame)) + frame
