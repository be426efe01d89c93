"""The no-ops that pad code, as GNU as chooses them."""

from binutils.arch.x86.nops import LONG_NOPS, by_length
from binutils.asm.errors import SourceError

_LEA_32 = by_length("90 6690 8d7600 8d742600 8d74260090 8db600000000 8db42600000000")
_LEA_16 = by_length("90 6690 8d7400 8db40000")


class Padding:
    """Makes a number of bytes. Where that takes many instructions, a jump skips them."""

    def __init__(self, bits: int, has_long_nops: bool, longest: int = 0) -> None:
        self.nops, self.most = (
            (_LEA_16, 2) if bits == 16 else (LONG_NOPS, 7) if has_long_nops else (_LEA_32, 2)
        )
        self.near_jump = b"\x66\xe9" if bits == 16 else b"\xe9"
        if not 0 <= longest < len(self.nops):
            raise SourceError(f"a no-op has 1 to {len(self.nops) - 1} bytes here, not {longest}")
        self.longest = longest or len(self.nops) - 1

    def __call__(self, size: int) -> bytes:
        jump = b""
        if size // self.longest > self.most:
            jump = bytes((0xEB, size - 2)) if size < 130 else self._jump_over(size)
        count, rest = divmod(size - len(jump), self.longest)
        return jump + self.nops[self.longest] * count + self.nops[rest]

    def _jump_over(self, size: int) -> bytes:
        return self.near_jump + (size - len(self.near_jump) - 4).to_bytes(4, "little")
