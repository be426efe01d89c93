/* Overlays that take turns in a small memory, and a stack that is only measured. */
MEMORY
{
  flash (rx) : org = 0, len = 32k
  sram (w) : o = 0x40000000, l = 8k
}
SECTIONS
{
  .text : { *(.vectors) *(.text) *(.init) *(.rodata*) } > flash
  OVERLAY : NOCROSSREFS
  {
    .cold { *(.text.unlikely) }
    .warm { *(.text.startup) *(.ramfunc) }
    .hot { *(.text.*) }
  } > sram AT> flash
  warm_size = __load_stop_warm - __load_start_warm;
  .data : { *(.data* .sdata) } > sram AT> flash
  OVERLAY 0x50000000 : AT (0x6000) { .one { *(.fast) } .two { *(my_set) LONG(5) } }
  after = .;
  .read : ONLY_IF_RO { *(.list*) } > flash
  .write : ONLY_IF_RW { *(.list*) } > sram
  .bss : { *(.bss* .sbss .noinit) } > sram
  .stack_dummy (COPY) : { . += 0x100; } > sram
  stack_limit = ORIGIN(sram) + LENGTH(sram) - SIZEOF(.stack_dummy);
  /DISCARD/ : { *(.tdata .tbss) }
}
