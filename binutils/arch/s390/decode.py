"""The decoder for s390 and z/Architecture."""

import capstone

from binutils.arch.capstone_decoder import CapstoneDecoder, Line, check_options, engine_for
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.regions import data_text
from binutils.arch.s390.syntax import respell

_HINTED = (0x06, 0x0E, 0x36, 0x3E)


def make_decoder(setup: DecoderSetup) -> Decoder:
    return S390Decoder(setup)


class S390Decoder(CapstoneDecoder):
    register_pattern = r"%[rfvac]\d+"
    flows = (
        (r"br %r14", "return"),
        (r"(brasl?|ba[sl]r?) (?!%r\d+,%r0)", "call"),
        (r"(jg?|br?) ", "jump"),
        (r"j(?!g?nop)|bn?([ohlezpm]|[hl]e|lh)r? |brc[lt]?[gh]? |b(ct|r?x)|cl?g?[ri][jb]", "branch"),
    )

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, ("zarch",))
        engine = engine_for(capstone.CS_ARCH_SYSZ, 0, True)
        super().__init__(setup, {"code": engine}, 32 if "31" in setup.machine else 64)
        self.code_big_endian = True
        self.bytes_per_line = 6
        self.other_engines = {"code": [engine]}

    def decode(self, code: bytes, offset: int, end: int, address: int) -> int:
        length = super().decode(code, offset, end, address)
        if self.is_instruction or offset >= end:
            return length
        # Whatever length its first bits announce, GNU takes up to four bytes of the unknown.
        length = min(4, end - offset)
        raw = code[offset : offset + (2 if length == 3 else length)]
        self.text = data_text(raw, True).replace(b".word", b".long")
        return len(raw)

    def length_at(self, code: bytes, offset: int) -> int:
        return (2, 4, 4, 6)[code[offset] >> 6] if offset < len(code) else 2

    def second_opinion(self, raw: bytes, address: int) -> tuple[str, str]:
        """Capstone knows vector loads and stores only without their hint of alignment."""
        if raw[0] != 0xE7 or raw[5] not in _HINTED:
            return "", ""
        plain = raw[:4] + bytes([raw[4] & 15, raw[5]])
        mnemonic, operands = super().second_opinion(plain, address)
        return mnemonic, f"{operands}, {raw[4] >> 4}"

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        return respell(mnemonic, operands, word)
