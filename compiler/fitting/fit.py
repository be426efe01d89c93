"""Making the IR fit a target. The passes take any SSA, and leave a back end only this:

- Arithmetic on words, on I32s and on the floats that the target has, as `abilities.py` lists.
  Anything else is a call under libgcc's name for it. SELECT and MULTIPLY_HIGH may be added.
- No value of a float type that the target lacks: it has become the integer of the same size.
- No value wider than a word, floats aside, but a PARAMETER or CALL that PARTs take apart, and a
  JOIN or CONSTANT that a CALL, RETURN or ASSEMBLY takes. On i386 a conversion between a pair and
  a float may do likewise; elsewhere no REINTERPRET is wider than a word.
- On x86, no UNSIGNED_TO_FLOAT or FLOAT_TO_UNSIGNED.
- No COPY_MEMORY or ZERO_MEMORY but short ones on x86; on RISC-V, no misaligned LOAD or STORE.
- Atomic operations on at most a word, or on i386 a pair, which they take and give as a CALL does.
  On RISC-V an ATOMIC_SWAP_IF is of a whole word, and may have a fourth operand: the mask of the
  bits that it compares and changes.
- Only SWITCHes that suit a jump table, with cases that fit an I32. The back end checks the range.
"""

from compiler.fitting.abilities import Abilities
from compiler.fitting.atomic_updates import shorten_atomic_loops
from compiler.fitting.atomics import Atomics
from compiler.fitting.conversions import UnsignedConversions
from compiler.fitting.float_bits import floats_to_bits
from compiler.fitting.helper_calls import HelperCalls
from compiler.fitting.memory import BulkMemory
from compiler.fitting.misaligned import MisalignedAccesses
from compiler.fitting.switches import Style, split_switches
from compiler.fitting.wide_branches import WideBranches
from compiler.fitting.words import Words
from compiler.ir.model import Module
from compiler.options import CompileOptions


def fit_module(module: Module, options: CompileOptions) -> None:
    abilities, style = Abilities(options.target), Style(options)
    symbols = {symbol.name: symbol for symbol in module.symbols}
    known = len(symbols)
    branches = WideBranches(abilities, symbols)
    memory = BulkMemory(abilities, symbols, style.for_size)
    atomics = Atomics(abilities, symbols)
    helpers = HelperCalls(abilities, symbols)
    conversions = UnsignedConversions(abilities, symbols)
    words = Words(abilities, symbols)
    misaligned = MisalignedAccesses(abilities, symbols)
    for function in module.functions:
        split_switches(function, abilities.word_type, style)
        if style.optimises and not abilities.has_pairs:
            branches.run(function)
        memory.run(function)
        shorten_atomic_loops(function, abilities)
        atomics.run(function)
        helpers.run(function)
        if not abilities.converts_unsigned:
            conversions.run(function)
        floats_to_bits(function, abilities)
        words.run(function)
        if not abilities.allows_misalignment:
            misaligned.run(function)
    module.symbols += list(symbols.values())[known:]
