"""Programs that check a table of results, which Python works out."""

from tests.compiler.support import I386, X86_64, compile_and_run, rv32

# Between them they have, and lack, each ability.
MACHINES = [X86_64, I386, rv32("rv32i"), rv32("rv32gc_zbb", "ilp32d"), rv32("rv32imafc", "ilp32f")]


def assert_passes(machine, folder, text, *flags):
    """The program uses CHECK, which prints the line of each condition that fails."""
    prologue = r"""int printf(const char *, ...);
#define CHECK(condition) ((condition) ? 0 : printf("%d: %s\n", __LINE__, #condition))
#line 1
"""
    result = compile_and_run(machine, folder, prologue + text, *flags)
    assert (result.status, result.stdout.decode()) == (0, "")


def literal(number, width):
    number %= 1 << width
    if width <= 64:
        return f"{number:#x}u"
    return f"((unsigned __int128){number >> 64:#x} << 64 | {number % 2**64:#x})"
