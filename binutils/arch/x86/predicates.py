"""The immediates that have names in the mnemonics of comparisons and carry-less products."""

from typing import Final

_SSE: Final = "eq lt le unord neq nlt nle ord"
_AVX: Final = (
    " eq_uq nge ngt false neq_oq ge gt true eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s"
    " eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us"
)
PREDICATES: Final = {
    "sse": dict(enumerate(_SSE.split())),
    "avx": dict(enumerate((_SSE + _AVX).split())),
    "integer": {0: "eq", 1: "lt", 2: "le", 4: "neq", 5: "nlt", 6: "nle"},
    "xop": dict(enumerate(["lt", "le", "gt", "ge", "eq", "neq", "false", "true"])),
    "halves": {0: "lql", 1: "hql", 0x10: "lqh", 0x11: "hqh", 2: "lqh", 3: "hqh"},
}
"""The names of immediates, for the forms with a `*` in their mnemonic."""
