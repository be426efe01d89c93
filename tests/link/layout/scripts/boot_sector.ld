/* A boot sector: fixed offsets, fill, and numbers that are known only later. */
SECTIONS
{
  .boot 0x7c00 :
  {
    *(.vectors) SHORT(sectors) LONG(payload_end - ADDR(.payload)) QUAD(_start)
    FILL(0xdeadbeef01)
    . = 446; BYTE(0x80)
    FILL(1 + 1)
    . = 510; SHORT(0xaa55)
  } = 0xf4
  .payload : { *(.text* .init .ramfunc) *(.rodata*) *(.data*) . = ALIGN(512); } =0x9090
  payload_end = .;
  sectors = SIZEOF(.payload) / 512;
  .bss (NOLOAD) : { INPUT_SECTION_FLAGS(SHF_WRITE & !SHF_TLS) *(*) }
  /DISCARD/ : { *(*) }
}
