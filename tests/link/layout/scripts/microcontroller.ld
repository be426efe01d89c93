/* As a chip vendor's tool writes it: a vector table, data copied from flash, heap and stack. */
ENTRY(_start)
_estack = ORIGIN(RAM) + LENGTH(RAM);
_Min_Heap_Size = 0x200;
_Min_Stack_Size = 0x400;
MEMORY
{
  RAM (xrw) : ORIGIN = 0x20000000, LENGTH = 20K
  CCM (xrw) : ORIGIN = 0x10000000, LENGTH = 4K
  FLASH (rx) : ORIGIN = 0x8000000, LENGTH = 64K
}
SECTIONS
{
  .isr_vector : { . = ALIGN(4); KEEP(*(.vectors)) . = ALIGN(4); } >FLASH
  .text :
  {
    . = ALIGN(4);
    *(.text) *(.text*) *(.glue_7) *(.eh_frame)
    KEEP (*(.init)) KEEP (*(.fini))
    . = ALIGN(4);
    _etext = .;
  } >FLASH
  .rodata : { . = ALIGN(4); *(.rodata) *(.rodata*) . = ALIGN(4); } >FLASH
  .unwind : { . = ALIGN(4); __exidx_start = .; *(.exidx*) __exidx_end = .; . = ALIGN(4); } >FLASH
  .preinit_array (READONLY) :
  {
    PROVIDE_HIDDEN (__preinit_array_start = .);
    KEEP (*(.preinit_array*))
    PROVIDE_HIDDEN (__preinit_array_end = .);
  } >FLASH
  .ctor_table (READONLY) : { . = ALIGN(4); KEEP (*(SORT(.ctor.*))) . = ALIGN(4); } >FLASH
  _sidata = LOADADDR(.data);
  .data :
  {
    . = ALIGN(4); _sdata = .;
    *(.data) *(.data*) *(.sdata*) *(.ramfunc) *(.ramfunc*)
    . = ALIGN(4); _edata = .;
  } >RAM AT> FLASH
  _siccm = LOADADDR(.ccm);
  .ccm : { . = ALIGN(4); _sccm = .; *(.fast) . = ALIGN(4); _eccm = .; } >CCM AT> FLASH
  . = ALIGN(4);
  .bss :
  {
    _sbss = .; __bss_start__ = _sbss;
    *(.bss) *(.bss*) *(.sbss*) *(COMMON)
    . = ALIGN(4); _ebss = .; __bss_end__ = _ebss;
  } >RAM
  ._user_heap_stack :
  {
    . = ALIGN(8);
    PROVIDE ( end = . ); PROVIDE ( _end = . );
    . = . + _Min_Heap_Size; . = . + _Min_Stack_Size;
    . = ALIGN(8);
  } >RAM
  /DISCARD/ : { *(.tdata .tbss) }
  .comment 0 : { *(.comment) }
}
