"""Signals that a program sends itself or causes, and their handlers.

The interrupted registers are kept on the host, so a handler finds a `ucontext_t` of zeros.
"""

import struct
from typing import TYPE_CHECKING, Final, NamedTuple

from binutils.run.linux.errors import Failure
from binutils.run.linux.table import serves
from binutils.run.settings import Ended

if TYPE_CHECKING:
    from unicorn.unicorn_py3.unicorn import UcContext

    from binutils.run.process import Process

PID: Final = 100
SIGINT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE = 2, 4, 5, 6, 7, 8
SIGKILL, SIGSEGV, SIGPIPE, SIGSTOP, SIGXCPU = 9, 11, 13, 19, 24
_NAMES: Final = """HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT
CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"""
_HARMLESS: Final = (17, 18, 19, 20, 21, 22, 23, 28)  # By default they do not end a process.
_DEFAULT, _IGNORE = 0, 1
_SA_ONSTACK, _SA_NODEFER, _SA_RESETHAND = 0x0800_0000, 0x4000_0000, 0x8000_0000
_SS_ONSTACK, _SS_DISABLE = 1, 2
_SI_TKILL: Final = -6
_RED_ZONE: Final = 128
_INFO_SIZE: Final = 128
_CONTEXT_SIZE: Final = 1024
_MAX_FRAMES: Final = 1024  # A handler that leaves by `longjmp` never gives its frame back.


def signal_name(number: int) -> str:
    return f"SIG{_NAMES.split()[number - 1]}" if 0 < number < 32 else f"signal {number}"


def _bit(number: int) -> int:
    return 1 << number - 1


class Action(NamedTuple):
    handler: int = _DEFAULT
    flags: int = 0
    mask: int = 0


class Signals:
    def __init__(self, process: "Process") -> None:
        self.actions = [Action()] * 65
        self.blocked = 0
        self.pending = 0
        self.other_stack = range(0)
        self._process = process
        self._frames: dict[int, tuple[UcContext, int]] = {}  # By the handler's stack pointer.

    def send(self, number: int) -> None:
        self.pending |= _bit(number)

    def deliver(self, pc: int) -> None:
        """Act on the pending signals, after the system call at `pc`."""
        while ready := self.pending & ~(self.blocked & ~_bit(SIGKILL)):
            number = (ready & -ready).bit_length()
            self.pending &= ~_bit(number)
            handler = self.actions[number].handler
            if handler == _IGNORE or (handler == _DEFAULT and number in _HARMLESS):
                continue
            if not self.enter_handler(number, _SI_TKILL, PID):
                from binutils.run.reports.faults import describe_signal

                is_quiet = number in (SIGINT, SIGPIPE)
                cause = "" if is_quiet else describe_signal(self._process, number, pc)
                raise Ended(signal=number, cause=cause)

    def enter_handler(self, number: int, code: int, detail: int) -> bool:
        """False if the program has no handler, or no stack for it."""
        process, action = self._process, self.actions[number]
        if action.handler in (_DEFAULT, _IGNORE) or self.blocked & _bit(number):
            return False
        top = process.cpu.sp - _RED_ZONE
        if action.flags & _SA_ONSTACK and self.other_stack and top not in self.other_stack:
            top = self.other_stack.stop
        info = top - _INFO_SIZE - _CONTEXT_SIZE & -16
        head = struct.pack("<3i", number, 0, code).ljust(8 + process.machine.word, b"\0")
        data = (head + process.memory.pack([detail])).ljust(_INFO_SIZE + _CONTEXT_SIZE, b"\0")
        frame = process.cpu.save(), self.blocked
        try:
            process.memory.write(info, data)
            sp = process.enter_signal_handler(
                action.handler, (number, info, info + _INFO_SIZE), info
            )
        except Failure:
            process.cpu.restore(frame[0])
            return False
        self._frames[sp] = frame
        if len(self._frames) > _MAX_FRAMES:
            del self._frames[next(iter(self._frames))]
        self.blocked |= action.mask | (0 if action.flags & _SA_NODEFER else _bit(number))
        if action.flags & _SA_RESETHAND:
            self.actions[number] = Action()
        return True

    def leave_handler(self) -> None:
        frame = self._frames.pop(self._process.cpu.sp, None)
        if frame is None:
            raise Ended(signal=SIGSEGV, cause="a signal handler returned with a damaged stack")
        context, self.blocked = frame
        self._process.cpu.restore(context)


@serves("rt_sigaction", "gpp")
def sigaction(process: "Process", number: int, new: int, old: int) -> None:
    if not 0 < number <= 64 or (new and number in (SIGKILL, SIGSTOP)):
        raise Failure("EINVAL")
    memory, former = process.memory, process.signals.actions[number]
    words = 2 if process.machine.is_riscv else 3  # x86 has a restorer before the mask.
    mask_offset = words * process.machine.word
    if new:
        (mask,) = memory.read_words(new + mask_offset, 1, 8)
        handler, flags = memory.read_words(new, 2)
        process.signals.actions[number] = Action(handler, flags, mask)
    if old:
        memory.write_words(old, [former.handler, former.flags, 0][:words])
        memory.write_words(old + mask_offset, [former.mask], 8)


@serves("rt_sigprocmask", "ipp")
def sigprocmask(process: "Process", how: int, new: int, old: int) -> None:
    former = process.signals.blocked
    if new:
        if not 0 <= how <= 2:
            raise Failure("EINVAL")
        (mask,) = process.memory.read_words(new, 1, 8)
        process.signals.blocked = (former | mask, former & ~mask, mask)[how]
    if old:
        process.memory.write_words(old, [former], 8)


@serves("rt_sigpending", "p")
def sigpending(process: "Process", address: int) -> None:
    process.memory.write_words(address, [process.signals.pending], 8)


@serves("sigaltstack", "pp")
def sigaltstack(process: "Process", new: int, old: int) -> None:
    former = process.signals.other_stack
    if new:
        start, flags, size = process.memory.read_words(new, 3)
        process.signals.other_stack = (
            range(0) if flags & _SS_DISABLE else range(start, start + size)
        )
    if old:
        flags = _SS_ONSTACK * (process.cpu.sp in former) if former else _SS_DISABLE
        process.memory.write_words(old, [former.start, flags, former.stop - former.start])


@serves("kill tkill", "ig")
def kill(process: "Process", target: int, number: int) -> None:
    if not 0 <= number <= 64:
        raise Failure("EINVAL")
    if target not in (0, PID, -PID):
        raise Failure("ESRCH")
    if number:
        process.signals.send(number)


@serves("tgkill", "iig")
def tgkill(process: "Process", group: int, target: int, number: int) -> None:
    kill(process, target, number)
