/* QEMU's "virt" board starts at 0x80000000. Its first 64 KiB stand in for flash. */
ENTRY(_start)
MEMORY
{
  flash (rx) : ORIGIN = 0x80000000, LENGTH = 64K
  ram   (rw) : ORIGIN = 0x80010000, LENGTH = 16K
}
SECTIONS
{
  .text : { KEEP(*(.text.start)) *(.text .text.* .rodata .rodata.* .srodata*) } > flash
  .data : ALIGN(4) { data_start = .; *(.data .data.* .sdata*) data_end = .; } > ram AT> flash
  .bss (NOLOAD) : { bss_start = .; *(.sbss* .bss .bss.* COMMON) bss_end = .; } > ram
  data_source = LOADADDR(.data);
  stack_top = ORIGIN(ram) + LENGTH(ram);
}
