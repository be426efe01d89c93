"""The state of an x86 call frame at a function's entry, as both psABIs give it."""

from binutils.dwarf.frame_program import define_cfa, saved_at

# The DWARF numbers of the stack pointer and the instruction pointer, by the size of a word.
STACK_POINTERS = {4: 4, 8: 7}
INSTRUCTION_POINTERS = {4: 8, 8: 16}


def entry_instructions(word: int) -> bytes:
    """The frame address is the stack pointer plus a word, and the return address lies below it."""
    return define_cfa(STACK_POINTERS[word], word, -word) + saved_at(INSTRUCTION_POINTERS[word], 1)
