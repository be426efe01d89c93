/* A kernel for a boot protocol that maps its segments, each with the rights that it asks for. */
ENTRY(_start)
PHDRS
{
    headers PT_PHDR PHDRS;
    text PT_LOAD FILEHDR PHDRS FLAGS((1 << 0) | (1 << 2));
    rodata PT_LOAD FLAGS(4);
    data PT_LOAD;
    tls PT_TLS;
    note PT_NOTE FLAGS(4);
    stack 0x6474e551 FLAGS(6);
}
SECTIONS
{
    . = 0x200000 + SIZEOF_HEADERS;
    .text : { *(.init .text .text.* .ramfunc) } :text =0xcccccccc
    . = ALIGN(CONSTANT(MAXPAGESIZE));
    .notes : { *(.note.*) } :rodata :note
    .rodata : { *(.rodata .rodata.*) } :rodata
    . += CONSTANT(MAXPAGESIZE);
    .data : { *(.data .data.*) } :data
    .tdata : { *(.tdata) } :data :tls
    .tbss : { *(.tbss) }
    .bss : { *(.bss .bss.*) *(COMMON) } :data
}
