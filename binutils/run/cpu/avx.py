"""Noticing AVX, which unicorn does not refuse but runs as if it were SSE, with wrong results."""

import re
from typing import Final

from binutils.run.machines import Machine

# The short VEX prefix before the moves, conversions and arithmetic that no compiled AVX code
# does without. Few other blocks hold these bytes, so the decoder is seldom loaded.
_LIKELY: Final = rb"\xc5[\xf0-\xfe][\x10\x11\x28-\x2f\x51\x57-\x5f\x6e\x6f\x7e\x7f\xd6\xef\xfe]"


def find_avx(machine: Machine, block: bytes) -> int | None:
    """The offset of an AVX instruction in a block of code."""
    if b"\xc5" not in block or not re.search(_LIKELY, block):
        return None
    from binutils.arch.decoder import DecoderSetup
    from binutils.disasm.decoders import decoder_for

    decoder = decoder_for(DecoderSetup(machine.decoder))
    offset = 0
    while offset < len(block):
        instruction = decoder.instruction(block, offset, len(block), offset)
        if instruction.raw[0] in (0xC4, 0xC5) and instruction.mnemonic.startswith("v"):
            return offset
        offset += len(instruction.raw)
    return None
