"""From the registers of a system call to its handler, and back."""

from typing import TYPE_CHECKING, Final

from binutils.arch.numbering import signed
from binutils.run.linux import file_calls, memory_calls, path_calls, process_calls, status_calls
from binutils.run.linux.errors import NUMBERS, Failure, host_failure
from binutils.run.linux.table import CALLS, Call
from binutils.run.settings import Ended
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.run.process import Process

# Importing these enters their calls in the table.
SERVERS: Final = (file_calls, memory_calls, path_calls, process_calls, status_calls)
_REFUSALS: Final = (
    ("clone clone3 fork vfork", "ENOSYS", "threads and child processes are not supported"),
    ("execve execveat", "ENOSYS", "other programs cannot be started"),
    ("socket socketcall socketpair", "EACCES", "the program has no network"),
)


def serve(process: "Process") -> None:
    cpu = process.cpu
    number = cpu.get(cpu.number_register)
    name = process.call_names.get(number, f"number {number}")
    call = CALLS.get(name)
    values = _arguments(process, call.parameters) if call else []
    try:
        outcome = _attempt(process, name, call, values)
    except Ended:
        if process.tracer:
            process.tracer.system_call(name, call, values, None)
        raise
    if process.tracer:
        process.tracer.system_call(name, call, values, outcome)
    if isinstance(outcome, Failure):
        if outcome.notice:
            process.notice(outcome.notice)
        outcome = -NUMBERS[outcome.name]
    cpu.set(cpu.result_register, outcome)


def _arguments(process: "Process", parameters: str) -> list[int]:
    words = map(process.cpu.get, process.cpu.system_call_registers)
    bits = process.machine.bits
    values = []
    for kind in parameters:
        value = next(words)
        if kind == "q":
            value = signed(value if bits == 64 else value | next(words) << 32, 64)
        elif kind in "lidgom":
            value = signed(value, bits if kind == "l" else 32)
        values.append(value)
    return values


def _attempt(process: "Process", name: str, call: Call | None, values: list[int]) -> int | Failure:
    if call is None:
        return _refusal(name)
    try:
        arguments = [
            decode(process.memory.read_string(value)) if kind == "s" else value
            for kind, value in zip(call.parameters, values, strict=True)
        ]
        return call.handler(process, *arguments) or 0
    except Failure as failure:
        return failure
    except OSError as error:
        return host_failure(error)
    except (OverflowError, UnicodeError):
        # A number or a name that the host cannot take.
        return Failure("EINVAL")


def _refusal(name: str) -> Failure:
    for names, error, cause in _REFUSALS:
        if name in names.split():
            return Failure(error, f"system call {name} is refused with {error}: {cause}")
    return Failure("ENOSYS", f"system call {name} is not supported, and fails with ENOSYS")
