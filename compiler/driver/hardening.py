"""The flags that harden the code."""

from binutils.diagnostics import UsageError
from compiler.options import BRANCHES, RETURNS, CompileOptions
from compiler.target import RV32

_CONTROL = {"full": BRANCHES | RETURNS, "branch": BRANCHES, "return": RETURNS, "none": 0}
_ZEROED = [
    kind + part for kind in ("used", "all", "leafy") for part in ("", "-gpr", "-arg", "-gpr-arg")
]
# What follows -f, the option that it sets, and the value.
FLAGS: dict[str, tuple[str, object]] = {
    "stack-protector": ("stack_protector", "plain"),
    **{f"stack-protector-{x}": ("stack_protector", x) for x in ("strong", "all", "explicit")},
    "no-stack-protector": ("stack_protector", ""),
    "cf-protection": ("control_protection", _CONTROL["full"]),
    **{f"cf-protection={word}": ("control_protection", bits) for word, bits in _CONTROL.items()},
    "stack-clash-protection": ("probes_stack", True),
    "no-stack-clash-protection": ("probes_stack", False),
    **{f"stack-check{x}": ("checks_stack", True) for x in ("", "=generic", "=specific")},
    **dict.fromkeys(["no-stack-check", "stack-check=no"], ("checks_stack", False)),
    **{f"trivial-auto-var-init={x}": ("automatic_fill", x) for x in ("zero", "pattern")},
    "trivial-auto-var-init=uninitialized": ("automatic_fill", ""),
    **{f"zero-call-used-regs={x}": ("zeroed_registers", x) for x in ("skip", *_ZEROED)},
    "strict-flex-arrays": ("strict_flexible_arrays", 3),
    "no-strict-flex-arrays": ("strict_flexible_arrays", 0),
    **{f"strict-flex-arrays={level}": ("strict_flexible_arrays", level) for level in range(4)},
}
_RISCV_BASES = ("tp", "gp")


def set_guard(options: CompileOptions, text: str) -> None:
    """`text` follows -m, and starts with "stack-protector-guard"."""
    name, _, value = text.removeprefix("stack-protector-guard").partition("=")
    guard, is_riscv = options.guard, options.target.name == RV32
    reach = 1 << 11 if is_riscv else 1 << 31
    if not name and value in ("tls", "global"):
        guard.is_global = value == "global"
    elif name == "-reg" and value.lstrip("%") in (_RISCV_BASES if is_riscv else ("fs", "gs")):
        guard.register = value.lstrip("%")
    elif name == "-offset" and -reach <= (offset := _number(value, f"-m{text}")) < reach:
        guard.offset = offset
    else:
        raise UsageError(f"option '-m{text}' is not supported for {options.target.name}")


def set_parameter(options: CompileOptions, text: str) -> None:
    """`text` follows --param. All the others only tune GCC."""
    name, _, value = text.partition("=")
    if name == "ssp-buffer-size":
        options.smallest_buffer = _number(value, f"--param={text}")


def _number(text: str, flag: str) -> int:
    try:
        return int(text, 0)
    except ValueError:
        raise UsageError(f"'{flag}': the value is a number") from None


def settle(options: CompileOptions) -> None:
    """Once all flags are read."""
    options.probes_stack |= options.checks_stack
    if options.control_protection and options.target.name == RV32:
        raise UsageError(f"option '-fcf-protection' is not supported for {RV32}")
