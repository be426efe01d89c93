"""Damaged relocations and symbols draw a message or link; they never raise."""

import random
from pathlib import Path

import pytest

from binutils import open_elf
from binutils.elf import constants as c
from tests.link.support import pyld

LIBRARY = """
.globl f, v, t; .type f,@function; f: ret
.data; .type v,@object; v: .long 0; .size v,4
.section .tbss,"awT",@nobits; t: .zero 4
"""
COMMON = """
.globl _start, i, own; .weak w; .type i,@gnu_indirect_function; _start: i: ret
.data; .address f, v, i, w, _start
.section .tdata,"awT"; own: .long 1
.section .debug_info; .long _start, own@dtpoff
"""
CODE = {
    "own_amd64": """
        data16 lea t@tlsgd(%rip),%rdi; .word 0x6666; rex64 call __tls_get_addr@PLT
        lea own@tlsld(%rip),%rdi; call __tls_get_addr@PLT; mov own@dtpoff(%rax),%eax
        lea own@tlsdesc(%rip),%rax; call *own@tlscall(%rax); mov own@gottpoff(%rip),%rax
        mov _start@GOTPCREL(%rip),%rax; call *i@GOTPCREL(%rip); call f@PLT
    """,
    "own_i386": """
        lea t@tlsgd(,%ebx,1),%eax; call ___tls_get_addr@PLT
        lea own@tlsldm(%ebx),%eax; call ___tls_get_addr@PLT; mov own@dtpoff(%eax),%eax
        lea own@tlsdesc(%ebx),%eax; call *own@tlscall(%eax); mov own@gotntpoff(%ebx),%eax
        mov _start@GOT(%ebx),%eax; call *i@GOT(%ebx); call f@PLT
    """,
}
ROUNDS = 80


@pytest.mark.parametrize("machine", CODE)
def test_damage_is_survived(request, machine):
    linker, dice = request.getfixturevalue(machine), random.Random(5)
    library = linker.library(LIBRARY)
    sound = Path(linker.object("a", CODE[machine] + COMMON)).read_bytes()
    kinds = (c.SHT_REL, c.SHT_RELA, c.SHT_SYMTAB)
    tables = [section for section in open_elf(sound).sections if section.type in kinds]
    statuses = set()
    for _ in range(ROUNDS):
        data = bytearray(sound)
        for table in dice.choices(tables, k=dice.randint(1, 3)):
            place = dice.randrange(0, table.size, dice.choice((1, 4, 4)))
            data[table.offset + place] = dice.randrange(dice.choice((12, 52, 256)))
        Path("b.o").write_bytes(data)
        mode = dice.choice(("-shared", "-pie", "-no-pie"))
        inputs = dice.choice(([library], [library], ["--unresolved-symbols=ignore-all"]))
        result = pyld("b.o", *inputs, mode, "-z", "pack-relative-relocs", "-o", "out")
        assert result.status == 0 or "b.o" in result.stderr, result.stderr
        statuses.add(result.status)
    assert statuses == {0, 1}
