"""Symbols and strings as the assembler must see them, and which symbols the linker binds."""

from compiler.ir.model import LOCAL, WEAK, Symbol

PLAIN_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"
ESCAPES = {code: f"\\{code:03o}" for code in range(256) if not 32 <= code < 127}
ESCAPES |= {9: "\\t", 10: "\\n", 34: '\\"', 92: "\\\\"}


def quoted(data: bytes) -> str:
    return '"' + data.decode("latin-1").translate(ESCAPES) + '"'


def name_of(symbol: Symbol) -> str:
    name = symbol.name
    if not name.strip(PLAIN_CHARACTERS) and name[0] not in "0123456789$":
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def with_offset(name: str, offset: int) -> str:
    return f"{name}{offset:+}" if offset else name


def binds_locally(symbol: Symbol, pic: str) -> bool:
    """Is its distance from the code known once this program or library is linked?"""
    if symbol.binding == LOCAL or not pic:
        return True
    if symbol.binding == WEAK and not symbol.is_defined:  # It may be at address zero.
        return False
    # A program may hold a copy of a protected variable, or the address of such a function.
    return symbol.visibility in ("hidden", "internal") or (pic == "pie" and symbol.is_defined)


def thread_model(symbol: Symbol, pic: str) -> str:
    """The one that the program asks for, unless a quicker one is sure to work."""
    if symbol.thread_model == "local-exec":
        return "local-exec"
    if pic == "pic":
        return "initial-exec" if symbol.thread_model == "initial-exec" else "global-dynamic"
    is_ours = symbol.is_defined or symbol.visibility != "default"
    return "local-exec" if is_ours else "initial-exec"
