"""The calls that led to an instruction, by the chain of frame pointers."""

from typing import TYPE_CHECKING, Final

from binutils.run.machines import Machine
from binutils.run.memory import EXECUTE, READ
from binutils.run.reports.code import Code

if TYPE_CHECKING:
    from binutils.run.process import Process

MAX_FRAMES: Final = 1000


def callers(process: "Process", code: Code, pc: int) -> list[int]:
    return []
