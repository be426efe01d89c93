"""Location expressions, taken apart into operations."""

from collections.abc import Iterator

from binutils.arch.numbering import numbered
from binutils.dwarf.frame_program import pointer_size
from binutils.dwarf.reader import DwarfError, Reader

# After a name's slash come its operands. A digit is a size; `s` makes the next one signed; `u`
# and `i` are LEB128, `a` an address, `r` an offset in the section, `e` an encoded pointer, and
# `b` and `B` blocks with their length in LEB128 or in a byte.
_WORDS = """
    3:addr/a 6:deref 8:const1u/1 const1s/s1 const2u/2 const2s/s2 const4u/4 const4s/s4 const8u/8
    const8s/s8 constu/u consts/i dup drop over pick/1 swap rot xderef abs and div minus mod mul neg
    not or plus plus_uconst/u shl shr shra xor bra/s2 eq ge gt le lt ne skip/s2 144:regx/u fbreg/i
    bregx/ui piece/u deref_size/1 xderef_size/1 nop push_object_address call2/2 call4/4 call_ref/r
    form_tls_address call_frame_cfa bit_piece/uu implicit_value/b stack_value implicit_pointer/ri
    addrx/u constx/u entry_value/b const_type/uB regval_type/uu deref_type/1u xderef_type/1u
    convert/u reinterpret/u 224:GNU_push_tls_address HP_is_value HP_fltconst4 HP_fltconst8
    HP_mod_range HP_unmod_range HP_tls 240:GNU_uninit GNU_encoded_addr/1e GNU_implicit_pointer/ri
    GNU_entry_value/b GNU_const_type/uB GNU_regval_type/uu GNU_deref_type/1u GNU_convert/u
    PGI_omp_thread_num GNU_reinterpret/u GNU_parameter_ref/4 GNU_addr_index/u GNU_const_index/u
    GNU_variable_value/r
"""
_SERIES = " ".join(
    f"{start + n}:{stem}{n}{operands}"
    for start, stem, operands in ((48, "lit", ""), (80, "reg", ""), (112, "breg", "/i"))
    for n in range(32)
)
_TABLE = {code: word.partition("/") for code, word in numbered("DW_OP_", _WORDS + _SERIES).items()}
NAMES = {code: name for code, (name, _, _) in _TABLE.items()}

Operation = tuple[int, list[int | bytes]]


def operations(reader: Reader, address_size: int, reference_size: int) -> Iterator[Operation]:
    """Each code with its operands. A code that is not in `NAMES` is the last."""
    while reader.position < reader.end:
        code = reader.byte()
        operands: list[int | bytes] = []
        if code not in _TABLE:
            yield code, operands
            return
        read = reader.fixed
        for letter in _TABLE[code][2]:
            if letter == "s":
                read = reader.signed
            elif letter in "ui":
                operands.append(reader.uleb() if letter == "u" else reader.sleb())
            elif letter in "ar":
                operands.append(read(address_size if letter == "a" else reference_size))
            elif letter in "bB":
                operands.append(reader.take(reader.uleb() if letter == "b" else reader.byte()))
            elif letter == "e":
                encoding = reader.data[reader.position - 1]
                if encoding & 7 > 4:
                    raise DwarfError(f"has unknown pointer encoding {encoding:#x}")
                read = reader.signed if encoding & 8 else read
                operands.append(read(pointer_size(encoding, address_size) or address_size))
            else:
                operands.append(read(int(letter)))
        yield code, operands
