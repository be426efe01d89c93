"""What the processors share: running up to the next trap, and counting instructions."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

import unicorn
from unicorn.unicorn_py3.unicorn import Uc, UcContext, UcError, uc_tb, uclib

from binutils.run.cpu.paging import Pages, TableFormat
from binutils.run.machines import PAGE, Machine

# Offsets in the page of stubs. The first ones are system calls, told apart by their addresses,
# each followed by a return. The last is a loop of two instructions that counts its rounds.
RETURN_STUB: Final = 0
SIGNAL_STUB: Final = 16
FIRST_SERVICE_STUB: Final = 32
STUB_SIZE: Final = 16
SPIN_STUB: Final = 256

_TRANSLATION_BUFFER_SIZE: Final = 64 << 20
_SLICE: Final = 50_000


class Trap(NamedTuple):
    """Why the processor stopped, and at which instruction.

    `kind` is "system call", "read", "write", "execute", "illegal", "breakpoint", "division",
    "floating point", "protection", "foreign call", "misaligned", or "access" for a read or a write.
    `address` is what an access was aimed at, if the processor tells.
    """

    kind: str
    pc: int
    address: int | None = None


class Cpu:
    """A subclass names the registers, and enters user mode in `boot`."""

    pc_register: int
    sp_register: int
    frame_register: int
    result_register: int
    number_register: int
    exit_function_register: int  # At the entry, it holds a function for `atexit`.
    system_call_registers: tuple[int, ...]
    argument_registers: tuple[int, ...]
    service_code: bytes
    spin_code: bytes
    spin_step: int  # The size of the loop's first instruction.

    def __init__(self, machine: Machine, arch: int, mode: int, table_format: TableFormat) -> None:
        self.machine = machine
        self.engine = Uc(arch, mode)
        self.engine.ctl_set_tcg_buffer_size(_TRANSLATION_BUFFER_SIZE)
        self.engine.ctl_exits_enabled(True)
        self.engine.hook_add(unicorn.UC_HOOK_INTR, self._on_exception)
        self.pages = Pages(self.engine, table_format)
        self.stubs = machine.top - PAGE
        self.executed = 0  # Kept up only by `run_counted`.
        self._mask = (1 << machine.bits) - 1
        # The binding's own access to a register takes five times as long as the library's.
        self._handle, self._word = self.engine._uch, ctypes.c_uint64()
        self._word_place = ctypes.byref(self._word)
        self._trap: Trap | None = None
        self._is_counting = False
        self._interrupted = (0, 0)  # The pc and the result register while the spin loop runs.

    def get(self, register: int) -> int:
        self._word.value = 0
        if status := uclib.uc_reg_read(self._handle, register, self._word_place):
            raise UcError(status)
        return self._word.value & self._mask

    def set(self, register: int, value: int) -> None:
        self._word.value = value & self._mask
        if status := uclib.uc_reg_write(self._handle, register, self._word_place):
            raise UcError(status)

    @property
    def pc(self) -> int:
        return self.get(self.pc_register)

    @property
    def sp(self) -> int:
        return self.get(self.sp_register)

    def named_register(self, name: str) -> int:
        raise NotImplementedError

    def stub_code(self) -> bytes:
        services = self.service_code.ljust(STUB_SIZE, b"\0") * (SPIN_STUB // STUB_SIZE)
        return services + self.spin_code

    def boot(self) -> None:
        """Enter user mode. The stubs must be mapped."""
        raise NotImplementedError

    def recover(self) -> None:
        """Make ready to go on after a fault."""

    def set_global_pointer(self, address: int) -> None:
        """Only RISC-V has one."""

    def set_thread_pointer(self, address: int) -> None:
        raise NotImplementedError

    def link(self, return_address: int, arguments: Sequence[int]) -> list[int]:
        """Put what a call passes in registers there, and return the words for the stack."""
        raise NotImplementedError

    def describe_exception(self, number: int) -> Trap:
        raise NotImplementedError

    def describe_refusal(self) -> Trap:
        """The trap for an instruction that unicorn calls invalid."""
        return Trap("illegal", self.pc)

    def save(self) -> UcContext:
        return self.engine.context_save()

    def restore(self, context: UcContext) -> None:
        self.engine.context_restore(context)

    def inspect_code(self, address: int, code: bytes) -> None:
        """Prepare for what unicorn would get wrong in code that has become executable."""

    def forget_code(self) -> None:
        self.engine.ctl_flush_tb()

    def watch(self, on_instruction: Callable[[int, int], None]) -> None:
        """Report the address and size of each instruction of the program before it runs."""

        def report(engine: Uc, address: int, size: int, data: None) -> None:
            if address < self.stubs:
                on_instruction(address, size)

        self.engine.hook_add(unicorn.UC_HOOK_CODE, report)

    def watch_translation(self, on_block: Callable[[int, int], None]) -> None:
        """Report the address and size of a block of code before it first runs."""

        def report(engine: Uc, block: uc_tb, former: uc_tb, data: None) -> None:
            on_block(block.pc, block.size)

        self.engine.hook_add(unicorn.UC_HOOK_EDGE_GENERATED, report)

    def interrupt(self) -> None:
        """From another thread. The program cannot go on afterwards."""
        self.engine.emu_stop()

    def run(self, count: int = 0) -> Trap | None:
        if self.pages.have_changed:
            self.pages.have_changed = False
            self.engine.ctl(unicorn.UC_CTL_TLB_FLUSH, unicorn.UC_CTL_IO_WRITE)
        self._trap = None
        self._is_counting = count > 0
        try:
            self.engine.emu_start(self.pc, 0, 0, count)
        except UcError as error:
            if error.errno != unicorn.UC_ERR_INSN_INVALID:
                raise
            return self.describe_refusal()
        return self._trap

    def run_counted(self, most: int = _SLICE) -> Trap | None:
        """Run at most so many instructions, and add their number to `executed`.

        Unicorn stops after a count far faster than a hook could count, but does not tell how far
        it came. So a trap sends the processor to a loop, which measures what is left of the count.
        """
        count = min(most, _SLICE)
        trap = self.run(count)
        if self._trap is not None:
            is_halfway = self.pc == self.stubs + SPIN_STUB + self.spin_step
            count -= 2 * self.get(self.result_register) - is_halfway
            self.set(self.pc_register, self._interrupted[0])
            self.set(self.result_register, self._interrupted[1])
        self.executed += count
        return trap

    def stop_at(self, trap: Trap, skipped: int = 0) -> None:
        """From a hook, after which unicorn adds `skipped` to the pc."""
        self._trap = trap
        if self._is_counting:
            self._interrupted = self.pc + skipped, self.get(self.result_register)
            self.set(self.result_register, 0)
            self.set(self.pc_register, self.stubs + SPIN_STUB - skipped)
        else:
            self.engine.emu_stop()

    def _on_exception(self, engine: Uc, number: int, data: None) -> None:
        self.stop_at(self.describe_exception(number))
