"""System calls about the process itself, and time."""

import os
import time
from typing import TYPE_CHECKING, Final

from binutils.arch.numbering import signed
from binutils.run.linux.errors import Failure
from binutils.run.linux.files import MAX_DESCRIPTORS, USER
from binutils.run.linux.signals import PID, SIGKILL
from binutils.run.linux.table import serves
from binutils.run.memory import WRITE
from binutils.run.settings import Ended

if TYPE_CHECKING:
    from binutils.run.process import Process

_SECOND: Final = 10**9
TICKS_A_SECOND: Final = 100
_ARCH_SET_GS, _ARCH_SET_FS, _ARCH_GET_FS, _ARCH_GET_GS = range(0x1001, 0x1005)
_RLIMIT_STACK, _RLIMIT_NOFILE, _RLIMIT_AS = 3, 7, 9
_FUTEX_WAITS, _FUTEX_WAKES = (0, 9), (1, 10)


@serves("exit exit_group", "i")
def exit_group(process: "Process", status: int) -> None:
    raise Ended(status & 0xFF)


@serves("getpid gettid getpgrp getpgid getsid")
@serves("set_tid_address", "p")
def getpid(process: "Process", address: int = 0) -> int:
    return PID


@serves("getppid")
def getppid(process: "Process") -> int:
    return 1


@serves("getuid geteuid getgid getegid getuid32 geteuid32 getgid32 getegid32")
def getuid(process: "Process") -> int:
    return USER


@serves("sched_yield")
@serves("set_robust_list", "pu")
@serves("getgroups getgroups32", "ip")
def succeed(process: "Process", *arguments: int) -> None:
    """With one thread, and no further groups, there is nothing to do."""


@serves("rseq", "pu")
def decline(process: "Process", address: int, size: int) -> None:
    """glibc asks at every start, and does as well without."""
    raise Failure("ENOSYS")


@serves("wait4 waitid waitpid")
def wait(process: "Process") -> None:
    raise Failure("ECHILD")


@serves("futex futex_time64", "piip")
def futex(process: "Process", address: int, operation: int, expected: int, timeout: int) -> None:
    if operation & 0x7F in _FUTEX_WAKES:
        return
    if operation & 0x7F not in _FUTEX_WAITS:
        raise Failure("ENOSYS", f"futex operation {operation & 0x7F} is not supported")
    if signed(process.memory.read_words(address, 1, 4)[0], 32) != expected:
        raise Failure("EAGAIN")
    if timeout:
        raise Failure("ETIMEDOUT")
    raise Ended(signal=SIGKILL, cause="deadlock: the only thread waits for another")


@serves("arch_prctl", "pp")
def arch_prctl(process: "Process", request: int, address: int) -> None:
    from binutils.run.cpu.x86 import base_register

    if process.machine.bits != 64 or not _ARCH_SET_GS <= request <= _ARCH_GET_GS:
        raise Failure("EINVAL")
    register = base_register(is_fs=request in (_ARCH_SET_FS, _ARCH_GET_FS))
    if request < _ARCH_GET_FS:
        process.cpu.set(register, address)
    else:
        process.memory.write_words(address, [process.cpu.get(register)])


@serves("set_thread_area", "p")
def set_thread_area(process: "Process", address: int) -> None:
    from binutils.run.cpu.x86 import X86

    assert isinstance(process.cpu, X86)
    entry, base = process.memory.read_words(address, 2, 4)
    chosen = process.cpu.set_tls_entry(signed(entry, 32), base)
    if chosen is None:
        raise Failure("EINVAL")
    if chosen != entry:
        process.memory.write_words(address, [chosen], 4)


@serves("uname", "p")
def uname(process: "Process", address: int) -> None:
    fields = "Linux", "pyelfrun", "6.1.0", "#1", process.machine.name, "(none)"
    process.memory.write(address, b"".join(field.encode().ljust(65, b"\0") for field in fields))


@serves("sysinfo", "p")
def sysinfo(process: "Process", address: int) -> None:
    memory, unit = process.memory, 4096
    total = memory.limit // unit
    free = max(0, total - process.cpu.pages.bytes_in_use // unit)
    words = memory.pack([0, 0, 0, 0, total, free, 0, 0, 0, 0, 1, 0, 0, unit])
    memory.write(address, words.ljust(64, b"\0"))


@serves("sched_getaffinity", "iup")
def sched_getaffinity(process: "Process", target: int, size: int, address: int) -> int:
    if size < process.machine.word:
        raise Failure("EINVAL")
    process.memory.write_words(address, [1])
    return process.machine.word


@serves("getrlimit ugetrlimit", "ip")
def getrlimit(process: "Process", resource: int, address: int, size: int = 0) -> None:
    limits = {
        _RLIMIT_STACK: process.settings.stack,
        _RLIMIT_NOFILE: MAX_DESCRIPTORS,
        _RLIMIT_AS: process.memory.limit,
    }
    process.memory.write_words(address, [limits.get(resource, -1)] * 2, size)


@serves("prlimit64", "iipp")
def prlimit(process: "Process", target: int, resource: int, new: int, old: int) -> None:
    if new:
        raise Failure("EPERM")
    if old:
        getrlimit(process, resource, old, 8)


@serves("getrandom", "pu")
def getrandom(process: "Process", address: int, size: int) -> int:
    process.memory.require(address, size, WRITE)
    process.memory.write(address, os.urandom(size))
    return size


def _now(process: "Process", clock: int) -> int:
    if clock in (0, 5, 11):
        return time.time_ns()
    if clock in (1, 4, 6, 7):
        return time.monotonic_ns()
    if clock in (2, 3):
        return time.process_time_ns() - process.start_time
    raise Failure("EINVAL")


@serves("clock_gettime", "ip")
def clock_gettime(process: "Process", clock: int, address: int, size: int = 0) -> None:
    process.memory.write_words(address, divmod(_now(process, clock), _SECOND), size)


@serves("clock_gettime64", "ip")
def clock_gettime64(process: "Process", clock: int, address: int) -> None:
    clock_gettime(process, clock, address, 8)


@serves("clock_getres", "ip")
def clock_getres(process: "Process", clock: int, address: int, size: int = 0) -> None:
    if address:
        process.memory.write_words(address, [0, 1000], size)


@serves("clock_getres_time64", "ip")
def clock_getres64(process: "Process", clock: int, address: int) -> None:
    clock_getres(process, clock, address, 8)


@serves("gettimeofday", "pp")
def gettimeofday(process: "Process", address: int, zone: int) -> None:
    if address:
        process.memory.write_words(address, divmod(time.time_ns() // 1000, 10**6))
    if zone:
        process.memory.write(zone, bytes(8))


@serves("time", "p")
def seconds(process: "Process", address: int) -> int:
    now = int(time.time())
    if address:
        process.memory.write_words(address, [now])
    return now


@serves("times", "p")
def times(process: "Process", address: int) -> int:
    tick = _SECOND // TICKS_A_SECOND
    if address:
        process.memory.write_words(address, [_now(process, 2) // tick, 0, 0, 0])
    return _now(process, 1) // tick % (1 << 31)


@serves("getrusage", "ip")
def getrusage(process: "Process", who: int, address: int) -> None:
    used = divmod(_now(process, 2) // 1000 if who >= 0 else 0, 10**6)
    process.memory.write_words(address, [*used, *[0] * 16])


@serves("clock_nanosleep", "iip")
def clock_nanosleep(
    process: "Process", clock: int, flags: int, address: int, size: int = 0
) -> None:
    whole, fraction = process.memory.read_words(address, 2, size)
    whole, fraction = signed(whole, 8 * size or process.machine.bits), fraction & 0xFFFF_FFFF
    if whole < 0 or fraction >= _SECOND:
        raise Failure("EINVAL")
    process.sleep((whole * _SECOND + fraction - (flags & 1) * _now(process, clock)) / _SECOND)


@serves("clock_nanosleep_time64", "iip")
def clock_nanosleep64(process: "Process", clock: int, flags: int, address: int) -> None:
    clock_nanosleep(process, clock, flags, address, 8)


@serves("nanosleep", "p")
def nanosleep(process: "Process", address: int) -> None:
    clock_nanosleep(process, 1, 0, address)
