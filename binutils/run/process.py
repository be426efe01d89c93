"""A process: its parts, and the loop that runs it from one trap to the next."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final

from binutils.diagnostics import FormatError
from binutils.elf.file import ElfFile
from binutils.run.cpu.avx import find_avx
from binutils.run.cpu.base import FIRST_SERVICE_STUB, RETURN_STUB, SIGNAL_STUB, STUB_SIZE, Cpu, Trap
from binutils.run.linux.dispatch import serve
from binutils.run.linux.errors import Failure
from binutils.run.linux.files import Descriptors
from binutils.run.linux.paths import Tree
from binutils.run.linux.signals import SIGILL, SIGKILL, SIGSEGV, SIGXCPU, Signals
from binutils.run.linux.table import call_names
from binutils.run.loader.modules import Module, Modules
from binutils.run.loader.start import start_program
from binutils.run.machines import Machine, machine_of
from binutils.run.memory import EXECUTE, READ, Memory
from binutils.run.settings import Ended, Settings
from binutils.text import escape

if TYPE_CHECKING:
    from binutils.run.reports.trace import Tracer

_MAX_NOTICES: Final = 100
_MAX_NESTING: Final = 64  # Of constructors that open libraries.


def _make_cpu(machine: Machine) -> Cpu:
    if machine.is_riscv:
        from binutils.run.cpu.riscv import RiscV

        return RiscV(machine)
    from binutils.run.cpu.x86 import X86

    return X86(machine)


class Process:
    def __init__(self, elf: ElfFile, settings: Settings) -> None:
        self.settings = settings
        self.machine = machine_of(elf)
        self.program = Module(elf)
        self.tree = Tree()
        self.tree.give(settings.folders)
        self.descriptors = Descriptors(self.tree, settings.streams)
        self.host_paths: dict[str, str] = {}  # Of the libraries that are served, for reports.
        self.cpu = _make_cpu(self.machine)
        self.memory = Memory(self.machine, self.cpu.pages, settings.memory)
        self.modules = Modules()
        self.signals = Signals(self)
        self.call_names = call_names(self.machine)
        self.heap_start = self.heap_end = 0
        self.start_time = time.process_time_ns()
        self.tracer: Tracer | None = None
        self._stopping = threading.Event()
        self._notices: set[str] = set()
        self._services: dict[int, Callable[[], int]] = {}
        self._nesting = 0

    def run(self) -> Ended:
        """Load the program and run it to its end."""
        cpu = self.cpu
        self.memory.map(cpu.stubs, self.machine.top, READ | EXECUTE, "[stubs]")
        self.memory.fill(cpu.stubs, cpu.stub_code())
        cpu.boot()
        if not self.machine.is_riscv:
            cpu.watch_translation(self._refuse_avx)
            self.memory.on_new_code = cpu.inspect_code
        if self.settings.traces_calls:
            from binutils.run.reports.trace import Tracer

            self.tracer = Tracer(self)
        try:
            start_program(self, self.program)
            self._run_to_return()
            raise Ended(signal=SIGSEGV, cause="the program jumped into the loader's stubs")
        except Ended as ended:
            return ended
        finally:
            self.descriptors.close_all()
            self.flush_reports()

    def stop(self) -> None:
        """From another thread. It may have to be repeated."""
        self._stopping.set()
        self.cpu.interrupt()

    def sleep(self, seconds: float) -> None:
        self.flush_reports()
        self._stopping.wait(min(seconds, threading.TIMEOUT_MAX))

    def notice(self, message: str) -> None:
        """Tell the user, once."""
        if message not in self._notices and len(self._notices) < _MAX_NOTICES:
            self._notices.add(message)
            self.flush_reports()
            self.settings.report(f"pyelfrun: {escape(message)}\n")

    def flush_reports(self) -> None:
        if self.tracer:
            self.tracer.flush()

    def add_service(self, service: Callable[[], int]) -> int:
        """The address at which the program can call a function of ours."""
        address = self.cpu.stubs + FIRST_SERVICE_STUB + STUB_SIZE * len(self._services)
        self._services[address] = service
        return address

    def call_arguments(self, count: int) -> list[int]:
        """Of the service that is being called."""
        if self.cpu.argument_registers:
            return [self.cpu.get(register) for register in self.cpu.argument_registers[:count]]
        return self.memory.read_words(self.cpu.sp + self.machine.word, count)

    def call(self, function: int, arguments: Sequence[int]) -> None:
        """Run a function of the program, and then put the registers back."""
        if self._nesting == _MAX_NESTING:
            raise Ended(signal=SIGSEGV, cause=f"constructors nest over {_MAX_NESTING} deep")
        context = self.cpu.save()
        self._enter(function, arguments, self.cpu.sp, RETURN_STUB)
        self._nesting += 1
        self._run_to_return()
        self._nesting -= 1
        self.cpu.restore(context)

    def enter_signal_handler(self, handler: int, arguments: Sequence[int], top: int) -> int:
        """Return what the stack pointer will be when the handler has returned."""
        return self._enter(handler, arguments, top, SIGNAL_STUB)

    def _enter(self, function: int, arguments: Sequence[int], top: int, stub: int) -> int:
        cpu = self.cpu
        words = cpu.link(cpu.stubs + stub, arguments)
        aligned = top - 32 & -16
        sp = aligned - (self.machine.word if words else 0)
        self.memory.write_words(sp, words)
        cpu.set(cpu.sp_register, sp)
        cpu.set(cpu.pc_register, function)
        return aligned

    def _run_to_return(self) -> None:
        cpu = self.cpu
        while True:
            trap = self._next_trap()
            if trap.kind != "system call":
                from binutils.run.reports.faults import handle_fault

                handle_fault(self, trap)
            elif trap.pc < cpu.stubs:
                serve(self)
            elif trap.pc == cpu.stubs + RETURN_STUB:
                return
            elif trap.pc == cpu.stubs + SIGNAL_STUB:
                self.signals.leave_handler()
            else:
                self._serve_stub(trap.pc)
            if self.signals.pending:
                self.signals.deliver(trap.pc)

    def _refuse_avx(self, address: int, size: int) -> None:
        offset = find_avx(self.machine, self.memory.read_some(address, size))
        if offset is not None:
            from binutils.run.reports.faults import describe_place

            cause = "SIGILL: the emulated processor has no AVX; compile without -mavx or -march"
            raise Ended(signal=SIGILL, cause=cause + describe_place(self, address + offset))

    def _serve_stub(self, address: int) -> None:
        try:
            self.cpu.set(self.cpu.result_register, self._services[address]())
        except (Failure, KeyError, FormatError):
            raise Ended(signal=SIGSEGV, cause="a bad call of the dynamic loader") from None

    def _next_trap(self) -> Trap:
        cpu, limit = self.cpu, self.settings.max_instructions
        while not self._stopping.is_set():
            if self.memory.code_has_changed:
                self.memory.code_has_changed = False
                cpu.forget_code()
                if self.tracer:
                    self.tracer.forget_code()
            if limit is not None and cpu.executed >= limit:
                from binutils.run.reports.faults import describe_place

                cause = f"stopped at the limit of {limit:,} instructions"
                raise Ended(signal=SIGXCPU, cause=cause + describe_place(self, cpu.pc))
            if limit is not None:
                trap = cpu.run_counted(limit - cpu.executed)
            else:
                trap = cpu.run_counted() if self.settings.counts else cpu.run()
            if trap:
                return trap
        raise Ended(signal=SIGKILL)
