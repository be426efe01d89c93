"""The decoder for s390 and z/Architecture."""

from binutils.arch.caching_decoder import LENGTH_IN_TOP_BITS, Spelling
from binutils.arch.capstone_decoder import CapstoneDecoder, Line, check_options, engine_for
from binutils.arch.capstone_library import capstone
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.numbering import signed
from binutils.arch.regions import data_text
from binutils.arch.s390.syntax import respell

_RELATIVE_LONG = 0xC0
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

    def enter_region(self) -> None:
        super().enter_region()
        self.encoding, self.bytes_per_chunk = LENGTH_IN_TOP_BITS, 1

    def learn(self, key: int, code: bytes, offset: int, length: int) -> Spelling:
        """Calls, long jumps and `larl` seldom repeat, but for all before their distance."""
        head = key & ~0xFFFFFFFF
        if key >> 40 != _RELATIVE_LONG or key >> 32 & 15 not in (0, 4, 5) or key == head:
            return super().learn(key, code, offset, length)
        model = self.known.get(head) or super().learn(head, head.to_bytes(6), 0, 6)
        spelling = self.known[key] = Spelling(model.text)
        spelling.has_target, spelling.distance = True, 2 * signed(key, 32)
        return spelling

    def decode_unknown(self, code: bytes, offset: int, end: int, address: int, length: int) -> int:
        if offset >= end:
            return length
        # Whatever length its first bits announce, GNU takes up to four bytes of the unknown.
        length = min(4, end - offset)
        raw = code[offset : offset + (2 if length == 3 else length)]
        self.text = data_text(raw, True).replace(b".word", b".long")
        return len(raw)

    def second_opinion(self, raw: bytes, address: int) -> tuple[str, str]:
        """Capstone knows vector loads and stores only without their hint of alignment."""
        if raw[0] != 0xE7 or raw[5] not in _HINTED:
            return "", ""
        plain = raw[:4] + bytes([raw[4] & 15, raw[5]])
        mnemonic, operands = super().second_opinion(plain, address)
        return mnemonic, f"{operands}, {raw[4] >> 4}"

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        return respell(mnemonic, operands, word)
