/* As a real-time system generates it with the preprocessor: tables gathered from all files. */
# 1 "linker.cmd"
MEMORY
{
    ROM (rx) : ORIGIN = (0x20000000 + 0x0), LENGTH = ((512 * 1024) - 0x0)
    RAM (rwx) : ORIGIN = 0x80000000, LENGTH = ((16) << 10)
    IDT_LIST (wx) : ORIGIN = 0xFFFFF7FF, LENGTH = 2K
}
ENTRY("_start")
_region_min_align = 4;
SECTIONS
{
    .plt : { *(.plt) }
    .iplt : { *(.iplt) }
    __rom_region_start = (0x20000000 + 0x0);
    rom_start : { . = ALIGN(16); KEEP(*(.vectors)) KEEP(*(".vectors.*")) } > ROM
    text : { . = ALIGN(4); __text_start = .; *(.text) *(".text.*") *(.init) } > ROM
    __text_size = . - __text_start;
    initlevel :
    {
        __init_start = .; KEEP(*(SORT(.ctor.?))); KEEP(*(SORT(.ctor.[1-9][0-9]*))); __init_end = .;
    } > ROM
    list_area : SUBALIGN(4) { _list_start = .; KEEP(*(SORT_BY_NAME(.list_*))); _list_end = .; } > ROM
    empty_area : SUBALIGN(4) { _none_start = .; KEEP(*(SORT_BY_NAME(._none.*))); _none_end = .; } > ROM
    tdata : { *(.tdata .tdata.*); } > ROM
    tbss : { *(.tbss .tbss.* .tcommon); } > ROM
    __tdata_align = ALIGNOF(tdata);
    __tls_size = ADDR(tbss) + SIZEOF(tbss) - LOADADDR(tdata);
    rodata : { . = ALIGN(4); *(.srodata) *(.rodata) *(".rodata.*") . = ALIGN(4); } > ROM
    . = 0x80000000;
    _image_ram_start = .;
    .ramfunc : ALIGN_WITH_INPUT
    {
        . = ALIGN(_region_min_align); . = ALIGN(1 << LOG2CEIL(__ramfunc_size));
        __ramfunc_start = .; *(.ramfunc) . = ALIGN(_region_min_align); __ramfunc_end = .;
    } > RAM AT > ROM
    __ramfunc_size = __ramfunc_end - __ramfunc_start;
    bss (NOLOAD) : ALIGN_WITH_INPUT
    {
        . = ALIGN(4); __bss_start = .; *(.sbss) *(.bss) *(".bss.*") *(COMMON) __bss_end = ALIGN(4);
    } > RAM AT > RAM
    noinit (NOLOAD) : ALIGN_WITH_INPUT { *(.noinit) } > RAM AT > RAM
    datas : ALIGN_WITH_INPUT { __data_start = .; *(.data) *(".data.*") *(.sdata) } > RAM AT > ROM
    __data_load_start = LOADADDR(datas);
    .intList : { KEEP(*(.fast)) } > IDT_LIST
    .last_ram_section (NOLOAD) : ALIGN_WITH_INPUT { _end = .; } > RAM AT > RAM
    .last_section : { LONG(0xE015E015) } > ROM
    _flash_used = LOADADDR(.last_section) + SIZEOF(.last_section) - __rom_region_start;
    /DISCARD/ : { *(.note.*) }
}
