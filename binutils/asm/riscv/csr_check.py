"""The warnings of `-mcsr-check`."""

import re
from collections.abc import Iterator
from functools import cache

from binutils.arch.riscv.operands import field_named
from binutils.arch.riscv.registers import csr_names
from binutils.asm.riscv.keywords import csr_numbers

# What the CSRs whose names fit each pattern need.
_NEEDS = {
    "rv32": r"(?!.*scratch$).*h|pmpcfg\d*[13579]",
    "f": "fflags|frm|fcsr",
    "zve32x": "v(start|xsat|xrm|csr|l|type|lenb)",
    "h": "vs(?!tart).*|h(?!pmcounter|context).*",
    "zkr": "seed",
    "smaia": "m(vienh?|viph?|idelegh|ieh|iph|iselect|ireg|topei|topi)",
    "ssaia": "v?s(ieh|iph|iselect|ireg|topei|topi)|h(vienh?|victl|idelegh|viprio.*|viph)",
    "smstateen": "mstateen.*",
    "ssstateen": "[sh]stateen.*",
    "sscofpmf": r"scountovf|mhpmevent\d+h",
    "sstc": "v?stimecmph?",
}
_READ_ONLY = 0xC00
_SWAP = 1  # The low bits of funct3 in csrrw and csrrwi, which write whatever their source is.

_names_in = cache(csr_names)


def csr_warnings(text: str, word: int, extensions: frozenset[str], version: str) -> Iterator[str]:
    """`text` is the CSR as written in the instruction `word`."""
    number = field_named("csr").extract(word)
    name = text.lower()
    if csr_numbers().get(name) == number:
        for needed, pattern in _NEEDS.items():
            if needed not in extensions and re.fullmatch(pattern, name):
                yield f"the CSR '{name}' needs '{needed}'"
        if name not in _names_in(version).values() and not 0x7A0 <= number < 0x7C0:
            yield f"version {version} of the privileged specification has no CSR '{name}'"
    is_written = field_named("funct3").extract(word) & 3 == _SWAP or word & field_named("rs1").mask
    if number >= _READ_ONLY and is_written:
        yield f"the CSR '{text}' is read-only, but is written"
