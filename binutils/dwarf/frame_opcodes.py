"""The opcodes of call frame instructions."""

from binutils.dwarf import constants as d

# Each instruction's name, effect and operands: `r` is a register, `u` a number, `f`, `s` and `n`
# are unsigned, signed and negated multiples of the data factor, `b` is a block, `a` an address,
# and a digit the size of a multiple of the code factor. `R` and `0` lie in the opcode itself.
INSTRUCTIONS = {
    d.DW_CFA_advance_loc: ("advance_loc", "advance", "0"),
    d.DW_CFA_offset: ("offset", "offset", "Rf"),
    d.DW_CFA_restore: ("restore", "restore", "R"),
    d.DW_CFA_nop: ("nop", "", ""),
    d.DW_CFA_set_loc: ("set_loc", "go", "a"),
    d.DW_CFA_advance_loc1: ("advance_loc1", "advance", "1"),
    d.DW_CFA_advance_loc2: ("advance_loc2", "advance", "2"),
    d.DW_CFA_advance_loc4: ("advance_loc4", "advance", "4"),
    d.DW_CFA_offset_extended: ("offset_extended", "offset", "rf"),
    d.DW_CFA_restore_extended: ("restore_extended", "restore", "r"),
    d.DW_CFA_undefined: ("undefined", "undefined", "r"),
    d.DW_CFA_same_value: ("same_value", "same_value", "r"),
    d.DW_CFA_register: ("register", "register", "ru"),
    d.DW_CFA_remember_state: ("remember_state", "remember", ""),
    d.DW_CFA_restore_state: ("restore_state", "recall", ""),
    d.DW_CFA_def_cfa: ("def_cfa", "cfa", "ru"),
    d.DW_CFA_def_cfa_register: ("def_cfa_register", "cfa_register", "r"),
    d.DW_CFA_def_cfa_offset: ("def_cfa_offset", "cfa_offset", "u"),
    d.DW_CFA_def_cfa_expression: ("def_cfa_expression", "cfa_expression", "b"),
    d.DW_CFA_expression: ("expression", "expression", "rb"),
    d.DW_CFA_offset_extended_sf: ("offset_extended_sf", "offset", "rs"),
    d.DW_CFA_def_cfa_sf: ("def_cfa_sf", "cfa", "rs"),
    d.DW_CFA_def_cfa_offset_sf: ("def_cfa_offset_sf", "cfa_offset", "s"),
    d.DW_CFA_val_offset: ("val_offset", "val_offset", "rf"),
    d.DW_CFA_val_offset_sf: ("val_offset_sf", "val_offset", "rs"),
    d.DW_CFA_val_expression: ("val_expression", "val_expression", "rb"),
    0x1D: ("MIPS_advance_loc8", "advance", "8"),
    d.DW_CFA_GNU_window_save: ("GNU_window_save", "", ""),
    0x2E: ("GNU_args_size", "arguments", "u"),
    0x2F: ("GNU_negative_offset_extended", "offset", "rn"),
}
