@# The layout of every link that brings no script of its own. `default.py` fills it in:
@# a line that starts with conditions such as "@riscv @!shared" counts only if they all hold.
/* pyld's default layout. To change it, save this text and pass it with -T. */

SECTIONS
{
@relocatable   .text 0 : { *(.text) }
@relocatable   .rodata 0 : { *(.rodata) }
@relocatable   .data 0 : { *(.data) }
@relocatable   .bss 0 : { *(.bss) *(COMMON) }
@relocatable   .comment 0 : { *(.comment) }
@relocatable }
@relocatable @stop
@!shared   PROVIDE(__executable_start = SEGMENT_START("text-segment", $BASE));
  . = SEGMENT_START("text-segment", $BASE) + SIZEOF_HEADERS;

  /* What the loader reads. */
  .interp : { *(.interp) }
  .note.gnu.property : { *(.note.gnu.property) }
  .note.gnu.build-id : { *(.note.gnu.build-id) }
  .hash : { *(.hash) }
  .gnu.hash : { *(.gnu.hash) }
  .dynsym : { *(.dynsym) }
  .dynstr : { *(.dynstr) }
  .gnu.version : { *(.gnu.version) }
  .gnu.version_d : { *(.gnu.version_d) }
  .gnu.version_r : { *(.gnu.version_r) }
  .$REL.dyn : { *(.$REL.dyn) }
  .$REL.plt :
  {
    *(.$REL.plt)
@fixed     /* Without a loader, the start-up code applies these itself. */
@fixed     PROVIDE_HIDDEN(__$REL_iplt_start = .);
    *(.$REL.iplt)
@fixed     PROVIDE_HIDDEN(__$REL_iplt_end = .);
  }
  .relr.dyn : { *(.relr.dyn) }

  /* Code. What seldom runs is kept apart from what often does. */
@separate_code   . = ALIGN(CONSTANT(MAXPAGESIZE));
  .init : { KEEP(*(SORT_NONE(.init))) }
  .plt : { *(.plt .iplt) }
  .plt.got : { *(.plt.got) }
  .plt.sec : { *(.plt.sec) }
  .text :
  {
    *(.text.unlikely .text.unlikely.* .text.*_unlikely)
    *(.text.exit .text.exit.*)
    *(.text.startup .text.startup.*)
    *(.text.hot .text.hot.*)
    *(SORT(.text.sorted.*))
    *(.text .text.* .gnu.linkonce.t.*)
  }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
  PROVIDE(etext = .);
  PROVIDE(_etext = .);
  PROVIDE(__etext = .);

  /* Constants, and the tables for unwinding. */
@separate_code   . = SEGMENT_START("rodata-segment", ALIGN(CONSTANT(MAXPAGESIZE)));
  .rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .eh_frame : ONLY_IF_RO { KEEP(*(.eh_frame)) }
  .sframe : { *(.sframe) }
  .gcc_except_table : ONLY_IF_RO { *(.gcc_except_table .gcc_except_table.*) }

  /* Data that only the loader writes. */
@!omagic   . = DATA_SEGMENT_ALIGN(CONSTANT(MAXPAGESIZE), CONSTANT(COMMONPAGESIZE));
  .eh_frame : ONLY_IF_RW { KEEP(*(.eh_frame)) }
  .gcc_except_table : ONLY_IF_RW { *(.gcc_except_table .gcc_except_table.*) }
  .tdata :
  {
@!shared     PROVIDE_HIDDEN(__tdata_start = .);
    *(.tdata .tdata.* .gnu.linkonce.td.*)
  }
  .tbss : { *(.tbss .tbss.* .gnu.linkonce.tb.* .tcommon) }
  .preinit_array :
  {
@!shared     PROVIDE_HIDDEN(__preinit_array_start = .);
    KEEP(*(.preinit_array))
@!shared     PROVIDE_HIDDEN(__preinit_array_end = .);
  }
  .init_array :
  {
@!shared     PROVIDE_HIDDEN(__init_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
    KEEP(*(.init_array EXCLUDE_FILE(*crtbegin*.o *crtend*.o) .ctors))
@!shared     PROVIDE_HIDDEN(__init_array_end = .);
  }
  .fini_array :
  {
@!shared     PROVIDE_HIDDEN(__fini_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))
    KEEP(*(.fini_array EXCLUDE_FILE(*crtbegin*.o *crtend*.o) .dtors))
@!shared     PROVIDE_HIDDEN(__fini_array_end = .);
  }
  /* Only the end marks of an old start-up file's lists are left for these. */
  .ctors : { KEEP(*(.ctors)) }
  .dtors : { KEEP(*(.dtors)) }
  .data.rel.ro :
  {
    *(.data.rel.ro.local .data.rel.ro.local.*)
    *(.data.rel.ro .data.rel.ro.* .bss.rel.ro .gnu.linkonce.d.rel.ro.*)
  }
  .dynamic : { *(.dynamic) }
  .got : { *(.got) }
@now   .got.plt : { *(.got.plt .igot.plt) }
@now @!omagic   . = DATA_SEGMENT_RELRO_END(0, .);
@!now @!omagic   . = DATA_SEGMENT_RELRO_END(SIZEOF(.got.plt) >= $RESERVED ? $RESERVED : 0, .);

  /* Variables. */
@!now   .got.plt : { *(.got.plt .igot.plt) }
  .data :
  {
@riscv @!shared     __DATA_BEGIN__ = .;
    *(.data .data.* .gnu.linkonce.d.*)
  }
@riscv   .sdata :
@riscv   {
@riscv @!shared     __SDATA_BEGIN__ = .;
@riscv     *(.srodata.cst16) *(.srodata.cst8) *(.srodata.cst4) *(.srodata.cst2)
@riscv     *(.srodata .srodata.*)
@riscv     *(.sdata .sdata.* .gnu.linkonce.s.*)
@riscv   }
  . = .;  /* Orphans of data go before this line. */
@!shared   _edata = .;
@shared   PROVIDE(_edata = .);
  PROVIDE(edata = .);
@!shared   __bss_start = .;
@shared   PROVIDE(__bss_start = .);
@riscv   .sbss : { *(.sbss .sbss.* .gnu.linkonce.sb.* .scommon) }
  .bss :
  {
    *(.dynbss)
    *(.bss .bss.* .gnu.linkonce.b.*)
    *(COMMON)
    . = ALIGN(. != 0 ? $WORD : 1);
  }
@x86_64   /* What the medium and large code models keep beyond the reach of 32 bits. */
@x86_64   .lbss : { *(.lbss .lbss.* LARGE_COMMON) }
@x86_64   .lrodata ALIGN(CONSTANT(MAXPAGESIZE)) : { *(.lrodata .lrodata.*) }
@x86_64   .ldata ALIGN(CONSTANT(MAXPAGESIZE)) : { *(.ldata .ldata.*) }
  . = ALIGN($WORD);
@riscv @!shared   /* gp reaches 2 KiB each way: the small data first, then as much else as it can. */
@riscv @!shared   __BSS_END__ = .;
@riscv @!shared   __global_pointer$ = MIN(__SDATA_BEGIN__ + 2K, MAX(__DATA_BEGIN__ + 2K, __BSS_END__ - 2K));
@!shared   _end = .;
@shared   PROVIDE(_end = .);
  PROVIDE(end = .);
@!omagic   . = DATA_SEGMENT_END(.);

  /DISCARD/ : { *(.gnu.lto_* .gnu_debuglink) }

  /* Not loaded. The other debug sections follow as orphans. */
  .comment 0 : { *(.comment) }
  .debug_line 0 : { *(.debug_line .debug_line.* .debug_line_end) }
  .gnu.build.attributes 0 : { *(.gnu.build.attributes .gnu.build.attributes.*) }
}
