"""The psABIs' DWARF numbers of the registers."""

from functools import cache

from binutils.arch.numbering import numbered


def _row(pattern: str, first: int, stop: int) -> str:
    return " ".join(pattern.format(number) for number in range(first, stop))


@cache
def _numbers(is_long: bool) -> dict[str, int]:
    x87_and_mmx = f"{_row('st({})', 0, 8)} {{}}{_row('mm{}', 0, 8)}"
    if is_long:
        text = (
            f"rax rdx rcx rbx rsi rdi rbp rsp {_row('r{}', 8, 16)} rip {_row('xmm{}', 0, 16)}"
            f" {x87_and_mmx.format('')} rflags es cs ss ds fs gs 58:fs.base gs.base 62:tr ldtr"
            f" mxcsr fcw fsw {_row('xmm{}', 16, 32)} 118:{_row('k{}', 0, 8)}"
        )
    else:
        text = (
            "eax ecx edx ebx esp ebp esi edi eip eflags"
            f" 11:{x87_and_mmx.format('21:' + _row('xmm{}', 0, 8) + ' ')} fcw fsw mxcsr"
            f" es cs ss ds fs gs 48:tr ldtr 93:{_row('k{}', 0, 8)}"
        )
    numbers = {name: number for number, name in numbered("", text).items()}
    return numbers | {"st": numbers["st(0)"], "eflags": 49 if is_long else 9}


def register_number(name: str, is_long: bool) -> int | None:
    return _numbers(is_long).get(name.lower().removeprefix("%"))
