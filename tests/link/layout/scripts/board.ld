/* As RISC-V boards' kits have it: regions by alias, program headers, stacks for each hart. */
OUTPUT_ARCH("riscv")
ENTRY(_start)
MEMORY
{
    itim (airwx) : ORIGIN = 0x8000000, LENGTH = 0x2000
    ram (arw!xi) : ORIGIN = 0x80000000, LENGTH = 0x4000
    rom (irx!wa) : ORIGIN = 0x20010000, LENGTH = 0x6a120
}
REGION_ALIAS("CODE", rom);
REGION_ALIAS("VARIABLES", ram);
PHDRS { rom PT_LOAD; ram_init PT_LOAD; tls PT_TLS; ram PT_LOAD; itim_init PT_LOAD; text PT_LOAD; }
SECTIONS
{
    __stack_size = DEFINED(__stack_size) ? __stack_size : 0x400;
    PROVIDE(__stack_size = __stack_size);
    __heap_size = DEFINED(__heap_size) ? __heap_size : 0x800;
    PROVIDE(boot_hart = 0);
    .init : { KEEP (*(.vectors)) KEEP (*(SORT_NONE(.init))) } >CODE :rom
    .tables : ALIGN(8) { KEEP (*(SORT_BY_INIT_PRIORITY(.ctor.*))) KEEP(*(SORT(.list*) my_set)) } >CODE :rom
    .rodata : { *(.rodata .rodata.*) . = ALIGN(8); *(.srodata .note.*) } >CODE :rom
    .itim : ALIGN(8) { *(.ramfunc .fast) } >itim AT>rom :itim_init
    itim_source = LOADADDR(.itim);
    itim_end = ADDR(.itim) + SIZEOF(.itim);
    .text : { *(.text.unlikely .text.unlikely.*) *(.text.startup) *(.text .text.*) } >CODE :text
    .data : ALIGN(8) {
        *(.data .data.*)
        . = ALIGN(8);
        global_pointer = . + 0x800;
        *(.sdata .sdata.*)
    } >VARIABLES AT>rom :ram_init
    .tdata : ALIGN_WITH_INPUT { tls_base = .; *(.tdata .tdata.*) } >ram AT>rom :tls :ram_init
    .tbss : { *(.tbss .tbss.*) *(.tcommon) tls_end = .; } >ram :tls :ram
    .tbss_space : ALIGN(8) { . = . + SIZEOF(.tbss); } >ram :ram
    .bss (NOLOAD): ALIGN(8) { *(.sbss*) *(.bss .bss.* .noinit) *(COMMON) } >ram :ram
    .stack (NOLOAD) : ALIGN(16) { . += __stack_size; _sp = .; . += __stack_size; } >ram :ram
    .heap (NOLOAD) : ALIGN(8) {
        . = DEFINED(__heap_max) ? MIN(LENGTH(ram) - (. - ORIGIN(ram)), 0x10000000) : __heap_size;
        heap_end = .;
    } >ram :ram
}
