"""DWARF's numbers, under the names that the specification and the LSB give them."""

from typing import Final

# Call frame instructions. The first three hold an operand in their low six bits.
DW_CFA_advance_loc: Final = 0x40
DW_CFA_offset: Final = 0x80
DW_CFA_restore: Final = 0xC0
DW_CFA_advance_loc1: Final = 0x02
DW_CFA_advance_loc2: Final = 0x03
DW_CFA_advance_loc4: Final = 0x04
DW_CFA_offset_extended: Final = 0x05
DW_CFA_restore_extended: Final = 0x06
DW_CFA_undefined: Final = 0x07
DW_CFA_same_value: Final = 0x08
DW_CFA_register: Final = 0x09
DW_CFA_remember_state: Final = 0x0A
DW_CFA_restore_state: Final = 0x0B
DW_CFA_def_cfa: Final = 0x0C
DW_CFA_def_cfa_register: Final = 0x0D
DW_CFA_def_cfa_offset: Final = 0x0E
DW_CFA_def_cfa_expression: Final = 0x0F
DW_CFA_offset_extended_sf: Final = 0x11
DW_CFA_def_cfa_sf: Final = 0x12
DW_CFA_def_cfa_offset_sf: Final = 0x13
DW_CFA_val_offset: Final = 0x14
DW_CFA_val_offset_sf: Final = 0x15
DW_CFA_val_expression: Final = 0x16
DW_CFA_GNU_window_save: Final = 0x2D

# Pointer encodings: the low half gives the format, the high half what it counts from.
DW_EH_PE_absptr: Final = 0x00
DW_EH_PE_uleb128: Final = 0x01
DW_EH_PE_udata4: Final = 0x03
DW_EH_PE_signed: Final = 0x08
DW_EH_PE_sleb128: Final = 0x09
DW_EH_PE_sdata4: Final = 0x0B
DW_EH_PE_pcrel: Final = 0x10
DW_EH_PE_datarel: Final = 0x30
DW_EH_PE_omit: Final = 0xFF

DW_OP_addr: Final = 0x03
DW_OP_and: Final = 0x1A
DW_OP_mul: Final = 0x1E
DW_OP_plus: Final = 0x22
DW_OP_ge: Final = 0x2A
DW_OP_lit0: Final = 0x30
DW_OP_breg0: Final = 0x70
DW_OP_GNU_encoded_addr: Final = 0xF1

# The line number program.
DW_LNS_copy: Final = 1
DW_LNS_advance_pc: Final = 2
DW_LNS_advance_line: Final = 3
DW_LNS_set_file: Final = 4
DW_LNS_set_column: Final = 5
DW_LNS_negate_stmt: Final = 6
DW_LNS_set_basic_block: Final = 7
DW_LNS_const_add_pc: Final = 8
DW_LNS_fixed_advance_pc: Final = 9
DW_LNS_set_prologue_end: Final = 10
DW_LNS_set_epilogue_begin: Final = 11
DW_LNS_set_isa: Final = 12
DW_LNE_end_sequence: Final = 1
DW_LNE_set_address: Final = 2
DW_LNE_set_discriminator: Final = 4
DW_LNCT_path: Final = 1
DW_LNCT_directory_index: Final = 2
DW_LNCT_MD5: Final = 5

# Debugging entries.
DW_UT_compile: Final = 1
DW_TAG_compile_unit: Final = 0x11
DW_TAG_subprogram: Final = 0x2E
DW_TAG_unspecified_type: Final = 0x3B
DW_AT_name: Final = 0x03
DW_AT_stmt_list: Final = 0x10
DW_AT_low_pc: Final = 0x11
DW_AT_high_pc: Final = 0x12
DW_AT_language: Final = 0x13
DW_AT_comp_dir: Final = 0x1B
DW_AT_producer: Final = 0x25
DW_AT_external: Final = 0x3F
DW_AT_type: Final = 0x49
DW_AT_ranges: Final = 0x55
DW_FORM_addr: Final = 0x01
DW_FORM_data2: Final = 0x05
DW_FORM_data4: Final = 0x06
DW_FORM_flag: Final = 0x0C
DW_FORM_strp: Final = 0x0E
DW_FORM_udata: Final = 0x0F
DW_FORM_ref_udata: Final = 0x15
DW_FORM_sec_offset: Final = 0x17
DW_FORM_flag_present: Final = 0x19
DW_FORM_data16: Final = 0x1E
DW_FORM_line_strp: Final = 0x1F
DW_LANG_Mips_Assembler: Final = 0x8001
DW_RLE_end_of_list: Final = 0
DW_RLE_start_length: Final = 7
