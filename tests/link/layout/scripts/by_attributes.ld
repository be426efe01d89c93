/* No section names its region: the attributes decide. */
MEMORY
{
  code (x) : ORIGIN = 0x1000, LENGTH = 4K
  constants (r!x) : ORIGIN = ORIGIN(code) + LENGTH(code), LENGTH = 4K
  variables (w) : ORIGIN = 0x10000, LENGTH = 1M
}
SECTIONS
{
  .text : { *(.text*) }
  .rodata : { *(.rodata*) }
  .data : { *(.data*) }
  .bss : { *(.bss*) }
}
