"""What each target's instructions can do."""

from typing import final

from compiler.ir import ops
from compiler.ir.types import F32, F64, F80, F128, SIZES, integer_of_size
from compiler.target import RV32, Target


@final
class Abilities:
    def __init__(self, target: Target) -> None:
        is_x86, extensions = target.name != RV32, target.extensions
        self.word = target.word
        self.word_type = integer_of_size(target.word)
        self.multiplies = is_x86 or "zmmul" in extensions
        self.divides = is_x86 or "m" in extensions
        self.scans_bits = is_x86 or "zbb" in extensions  # Counts zeros, and swaps bytes.
        self.counts_ones = "zbb" in extensions or "popcnt" in extensions
        self.rotates = is_x86 or "zbb" in extensions
        self.has_roots = is_x86 or "f" in extensions  # ABSOLUTE and SQUARE_ROOT.
        self.has_pairs = is_x86  # The FUNNELs, ADD_HIGH and SUBTRACT_HIGH.
        self.largest_copy = 256 if is_x86 else 0  # That the back end makes with wide registers.
        self.has_atomics = is_x86 or "a" in extensions
        self.atomic_updates = [ops.COPY, ops.ADD] + ([] if is_x86 else [ops.AND, ops.OR, ops.XOR])
        self.has_atomic_pairs = is_x86 and target.word == 4
        self.converts_pairs = is_x86 and target.word == 4  # Signed ones, to and from floats.
        self.swaps_small_atomics = is_x86
        self.converts_unsigned = not is_x86
        self.allows_misalignment = is_x86
        self.scales_indices = is_x86
        self.displacement_limit = 1 << 24 if is_x86 else 2048  # Of a load or a store.
        self.is_soft = [False] * len(SIZES)  # By type: is it a float that no register holds?
        self.is_soft[F32] = not is_x86 and "f" not in extensions
        self.is_soft[F64] = not is_x86 and "d" not in extensions
        self.is_soft[F80] = not is_x86
        self.is_soft[F128] = True

    def is_wide(self, type: int) -> bool:
        """Is it an integer of several words?"""
        return self.word_type < type < F32
