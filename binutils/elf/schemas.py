"""Every ELF record, defined once for both classes and both byte orders.

A schema is a function from the primitive `Types` of one kind of file to a `construct.Struct`.
Field names are the specification's. `layout.Record` derives the fast readers from these.
"""

from collections.abc import Callable

import construct
from construct import Bytes, FormatField, Int8ub, Struct


class Types:
    """The primitive types of one class and byte order."""

    def __init__(self, bits: int, big_endian: bool) -> None:
        order = ">" if big_endian else "<"
        self.is_64 = bits == 64
        self.half = FormatField(order, "H")
        self.word = FormatField(order, "L")
        self.xword = FormatField(order, "Q")
        # Addresses, offsets and sizes are as wide as the class.
        self.wide = self.xword if self.is_64 else self.word
        self.signed_wide = FormatField(order, "q" if self.is_64 else "l")


Schema = Callable[[Types], construct.Struct]


def file_header(t: Types) -> Struct:
    return Struct(
        ei_magic=Bytes(4),
        ei_class=Int8ub,
        ei_data=Int8ub,
        ei_version=Int8ub,
        ei_osabi=Int8ub,
        ei_abiversion=Int8ub,
        ei_pad=Bytes(7),
        e_type=t.half,
        e_machine=t.half,
        e_version=t.word,
        e_entry=t.wide,
        e_phoff=t.wide,
        e_shoff=t.wide,
        e_flags=t.word,
        e_ehsize=t.half,
        e_phentsize=t.half,
        e_phnum=t.half,
        e_shentsize=t.half,
        e_shnum=t.half,
        e_shstrndx=t.half,
    )


def section_header(t: Types) -> Struct:
    return Struct(
        sh_name=t.word,
        sh_type=t.word,
        sh_flags=t.wide,
        sh_addr=t.wide,
        sh_offset=t.wide,
        sh_size=t.wide,
        sh_link=t.word,
        sh_info=t.word,
        sh_addralign=t.wide,
        sh_entsize=t.wide,
    )


def program_header(t: Types) -> Struct:
    extent = dict.fromkeys(("p_offset", "p_vaddr", "p_paddr", "p_filesz", "p_memsz"), t.wide)
    flags = {"p_flags": t.word}
    return Struct(p_type=t.word, **(flags | extent if t.is_64 else extent | flags), p_align=t.wide)


def symbol(t: Types) -> Struct:
    extent = {"st_value": t.wide, "st_size": t.wide}
    kind = {"st_info": Int8ub, "st_other": Int8ub, "st_shndx": t.half}
    return Struct(st_name=t.word, **(kind | extent if t.is_64 else extent | kind))


def rel(t: Types) -> Struct:
    return Struct(r_offset=t.wide, r_info=t.wide)


def rela(t: Types) -> Struct:
    return Struct(*rel(t).subcons, r_addend=t.signed_wide)


def mips64_info(t: Types) -> Struct:
    """What 64-bit MIPS keeps in the bytes of `r_info`."""
    return Struct(r_sym=t.word, r_ssym=Int8ub, r_type3=Int8ub, r_type2=Int8ub, r_type=Int8ub)


def dynamic_entry(t: Types) -> Struct:
    return Struct(d_tag=t.wide, d_val=t.wide)


def note_header(t: Types) -> Struct:
    return Struct(n_namesz=t.word, n_descsz=t.word, n_type=t.word)


def property_header(t: Types) -> Struct:
    """What opens each property in a GNU property note."""
    return Struct(pr_type=t.word, pr_datasz=t.word)


def sframe_header(t: Types) -> Struct:
    """`functions` and `rows` are offsets from the end of the extra bytes that follow it."""
    sizes = dict.fromkeys(("function_count", "row_count", "rows_size", "functions", "rows"), t.word)
    return Struct(
        magic=t.half, version=Int8ub, flags=Int8ub, abi=Bytes(3), extra_size=Int8ub, **sizes
    )


def sframe_function1(t: Types) -> Struct:
    return Struct(start=t.word, size=t.word, rows=t.word, row_count=t.word, info=Int8ub)


def sframe_function2(t: Types) -> Struct:
    return Struct(*sframe_function1(t).subcons, repeat_size=Int8ub, padding=t.half)


def sframe_function3(t: Types) -> Struct:
    return Struct(start=Bytes(8), size=t.word, rows=t.word)


def version_definition(t: Types) -> Struct:
    return Struct(
        vd_version=t.half,
        vd_flags=t.half,
        vd_ndx=t.half,
        vd_cnt=t.half,
        vd_hash=t.word,
        vd_aux=t.word,
        vd_next=t.word,
    )


def version_definition_name(t: Types) -> Struct:
    return Struct(vda_name=t.word, vda_next=t.word)


def version_need(t: Types) -> Struct:
    return Struct(vn_version=t.half, vn_cnt=t.half, vn_file=t.word, vn_aux=t.word, vn_next=t.word)


def version_need_entry(t: Types) -> Struct:
    return Struct(
        vna_hash=t.word, vna_flags=t.half, vna_other=t.half, vna_name=t.word, vna_next=t.word
    )


def gnu_hash_header(t: Types) -> Struct:
    return Struct(nbuckets=t.word, symoffset=t.word, bloom_size=t.word, bloom_shift=t.word)


def library(t: Types) -> Struct:
    """An entry of a prelinked file's library list."""
    return Struct(
        l_name=t.word, l_time_stamp=t.word, l_checksum=t.word, l_version=t.word, l_flags=t.word
    )


def arm_unwind_index(t: Types) -> Struct:
    """An entry of `.ARM.exidx`: a function, and how to unwind it or where that is told."""
    return Struct(function=t.word, unwinding=t.word)


def compression_header(t: Types) -> Struct:
    reserved = {"ch_reserved": t.word} if t.is_64 else {}
    return Struct(ch_type=t.word, **reserved, ch_size=t.wide, ch_addralign=t.wide)


def half(t: Types) -> Struct:
    """An entry of a symbol version table."""
    return Struct(value=t.half)


def word(t: Types) -> Struct:
    """An entry of a hash table, a group or an extended section index table."""
    return Struct(value=t.word)


def wide(t: Types) -> Struct:
    """An entry of a RELR table, a Bloom filter or a GOT."""
    return Struct(value=t.wide)


def core_status(t: Types) -> Struct:
    """The start of Linux's `elf_prstatus`, up to the times and the registers."""
    signal = dict.fromkeys(("si_signo", "si_code", "si_errno"), t.word)
    masks = {"pr_sigpend": t.wide, "pr_sighold": t.wide}
    return Struct(**signal, pr_cursig=t.half, pad=Bytes(2), **masks, pr_pid=t.word)


def core_process(t: Types) -> Struct:
    """The end of `elf_prpsinfo`. What comes before has widths that depend on the machine."""
    ids = dict.fromkeys(("pr_pid", "pr_ppid", "pr_pgrp", "pr_sid"), t.word)
    return Struct(**ids, pr_fname=Bytes(16), pr_psargs=Bytes(80))


def core_signal(t: Types) -> Struct:
    """The start of `siginfo_t` after a fault. MIPS swaps `si_errno` and `si_code`."""
    padding = {"pad": Bytes(4)} if t.is_64 else {}
    return Struct(si_signo=t.word, si_errno=t.word, si_code=t.word, **padding, si_addr=t.wide)


def core_files_header(t: Types) -> Struct:
    return Struct(count=t.wide, page_size=t.wide)


def core_file(t: Types) -> Struct:
    """An entry of an NT_FILE note. The paths follow the last one."""
    return Struct(start=t.wide, end=t.wide, page_offset=t.wide)


def archive_member_header(t: Types) -> Struct:
    return Struct(
        ar_name=Bytes(16),
        ar_date=Bytes(12),
        ar_uid=Bytes(6),
        ar_gid=Bytes(6),
        ar_mode=Bytes(8),
        ar_size=Bytes(10),
        ar_fmag=Bytes(2),
    )


def module_signature(t: Types) -> Struct:
    """What follows the signature of a Linux kernel module. `sig_len` is always big-endian."""
    kinds = dict.fromkeys(("algo", "hash", "id_type", "signer_len", "key_id_len"), Int8ub)
    return Struct(**kinds, pad=Bytes(3), sig_len=Bytes(4))
