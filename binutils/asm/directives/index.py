"""From a directive's name to its function.

The machine is asked first, through `Target.directive`. Then come the modules named below, each
with a table `DIRECTIVES`, and each imported only when those before it lack the name.

Debug information has state of its own: `binutils.asm.debug.attach.attach(asm)` adds its observers
and returns its directives by name. It is called once, before the first line under `-g`, otherwise
at the first `.cfi_*`, `.loc*` or `.file` with a number. A `.file` without a number is not passed
on; those names are in `asm.symbols.files`.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from binutils.asm.actions import Directive

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_MODULES = ("data", "sections", "symbols", "space", "notes", "control", "macros", "floats")


class Directives:
    def __init__(self, asm: Assembler) -> None:
        self._asm = asm
        self._debug: dict[str, Directive] | None = None

    def debug(self) -> dict[str, Directive]:
        if self._debug is None:
            self._debug = import_module("binutils.asm.debug.attach").attach(self._asm)
        return self._debug

    def find(self, name: str) -> Directive | None:
        if directive := self._asm.target.directive(name):
            return directive
        if name.startswith((".cfi_", ".loc_")) or name == ".loc":
            return self.debug().get(name)
        for module in _MODULES:
            if name in _table(module):
                return _table(module)[name]
        return None

    def names(self) -> list[str]:
        return [*(name for module in _MODULES for name in _table(module)), *self.debug()]


def _table(module: str) -> dict[str, Directive]:
    table: dict[str, Directive] = import_module(f"binutils.asm.directives.{module}").DIRECTIVES
    return table
