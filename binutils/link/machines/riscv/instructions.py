"""The few instructions that the linker recognises or writes, with their operands zero."""

# Compiled by mypyc.

from typing import Final

OPCODE: Final = 0x7F
LUI: Final = 0x37
AUIPC: Final = 0x17
JAL: Final = 0x6F
JALR: Final = 0x67
ADD: Final = 0x33
ADDI: Final = 0x13
SRLI: Final = 0x5013
SUB: Final = 0x40000033
LOAD_WORD: Final = {32: 0x2003, 64: 0x3003}  # By the size of an address.
NOP: Final = ADDI
C_J: Final = 0xA001
C_JAL: Final = 0x2001
C_LUI: Final = 0x6001
C_NOP: Final = 0x0001

ZERO: Final = 0
RA: Final = 1
SP: Final = 2
GP: Final = 3
TP: Final = 4
T0: Final = 5
T1: Final = 6
T2: Final = 7
T3: Final = 28


def encode(instruction: int, rd: int = 0, rs1: int = 0, last: int = 0) -> bytes:
    """`last` is the second source register or the immediate, which lie in the same place."""
    word = instruction | rd << 7 | rs1 << 15 | (last & 0xFFF) << 20
    return word.to_bytes(4 if instruction & 3 == 3 else 2, "little")


def destination(code: bytes, offset: int) -> int:
    return code[offset] >> 7 | (code[offset + 1] & 0xF) << 1


def set_opcode(code: bytearray, offset: int, opcode: int) -> None:
    code[offset] = code[offset] & ~OPCODE | opcode


def set_base(code: bytearray, offset: int, register: int) -> None:
    code[offset + 1] = code[offset + 1] & 0x7F | (register & 1) << 7
    code[offset + 2] = code[offset + 2] & 0xF0 | register >> 1


def padding(size: int) -> bytes:
    """An odd byte is never run, so it comes first."""
    return bytes(size & 1) + encode(NOP) * (size >> 2) + encode(C_NOP) * (size >> 1 & 1)
