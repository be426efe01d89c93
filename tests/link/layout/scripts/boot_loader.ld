/* A boot loader that relocates itself: lists in name order, and zeros over its own relocations. */
ENTRY(_start)
SECTIONS
{
	. = 0x80200000;
	. = ALIGN(4);
	.text : { *start.o (.text) }
	.runtime : { __runtime_start = .; *(.text.hot*) *(.rodata.str*) __runtime_stop = .; }
	.text_rest : { *(.text*) *(.init) }
	. = ALIGN(4);
	.rodata : { *(SORT_BY_ALIGNMENT(SORT_BY_NAME(.rodata*))) }
	. = ALIGN(4);
	.data : { *(.data*) }
	. = ALIGN(4);
	.got : { __got_start = .; *(.got.plt) *(.got) __got_end = .; }
	. = ALIGN(4);
	__list : { KEEP(*(SORT(.list*))); }
	. = ALIGN(8);
	_end = .;
	.relocations : { __rel_start = .; *(.fast) __rel_end = .; }
	.bss_start __rel_start (OVERLAY) : { KEEP(*(.noinit)); __bss_base = .; }
	.bss __bss_base (OVERLAY) : { *(.bss*) . = ALIGN(4); __bss_limit = .; }
	image_size = ABSOLUTE(_end) - ADDR(.text);
	/DISCARD/ : { *(.tdata .tbss .sbss) }
}
ASSERT(image_size < 64K, "the image is too big")
