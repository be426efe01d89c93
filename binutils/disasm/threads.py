"""Thread-local storage: what offsets count from, and the offsets that the GOT holds."""

from binutils.arch.lifting import THREAD_BASE, UNDEFINED
from binutils.arch.machines import family_of
from binutils.arch.numbering import signed
from binutils.disasm.memory import Memory
from binutils.elf import constants as c

# How far into the block the thread pointer points, and the base of `__tls_get_addr`.
_BIASES = {"riscv": (0, 0x800), "mips": (0x7000, 0x8000), "powerpc": (0x7000, 0x8000)}
_PROGRAM_MODULE = 1


def note_threads(memory: Memory) -> None:
    around, family = memory.around, family_of(memory.elf.machine) or ""
    pointer, base = _BIASES.get(family, (around.thread_size, 0))
    if family in ("arm", "aarch64"):
        segment = memory.elf.segment_of_type(c.PT_TLS)
        pointer = -max(2 * memory.word, segment.alignment if segment else 0)
    around.thread_pointer = THREAD_BASE + pointer
    for area in memory.areas if around.thread_size else []:
        if area.name == ".got":
            for slot in range(area.start, area.start + len(area.data), memory.word):
                _read_constant_slot(memory, slot, THREAD_BASE + base)
    for slot in around.thread_indexes:
        if memory.slots[slot] == UNDEFINED:
            _read_offset(memory, slot, slot + memory.word, THREAD_BASE + base)


def _read_constant_slot(memory: Memory, slot: int, base: int) -> None:
    """What the linker knows of a program's own variables, it leaves without a relocation."""
    around, following = memory.around, slot + memory.word
    value = memory.number_at(slot, memory.word)
    # On MIPS every word of a static program's GOT has been taken for an address.
    if slot in memory.pointers or memory.slots.get(slot, value) != value:
        return
    offset = memory.number_at(following, memory.word, True)
    target = around.thread_pointer + signed(value, memory.elf.bits)
    # RISC-V's offsets start at zero, and look like other constants. Its lifter sees their use.
    is_telling = around.thread_pointer != THREAD_BASE
    is_index = _is_in_block(memory, base + offset) if offset else is_telling
    if value == _PROGRAM_MODULE and is_index:
        around.thread_indexes.add(slot)
        memory.slots[slot] = UNDEFINED
    elif is_telling and _is_in_block(memory, target):
        _read_offset(memory, slot, slot, around.thread_pointer)
    elif target + around.thread_end - around.thread_size - THREAD_BASE & around.mask == 0:
        memory.slots[slot] = UNDEFINED  # A weak variable that nothing defines lies at address 0.


def _read_offset(memory: Memory, slot: int, place: int, origin: int) -> None:
    """An offset of zero may stand for the whole block, or for nothing."""
    offset = memory.number_at(place, memory.word, True)
    relocated = memory.pointers.get(place)
    memory.slots[slot] = relocated.target if relocated else origin + offset
    if not offset and not relocated:
        memory.base_slots.add(slot)


def _is_in_block(memory: Memory, address: int) -> bool:
    return 0 <= address - THREAD_BASE < memory.around.thread_size
