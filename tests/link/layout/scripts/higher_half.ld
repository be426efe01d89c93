/* A hobby kernel that is loaded at 1 MiB and runs at 3 GiB. */
ENTRY (_start)
KERNEL_BASE = 0xC0000000;
SECTIONS
{
	. = 1M;
	_kernel_start = .;
	.boot BLOCK(4K) : { KEEP(*(.vectors)) *(.init) }
	. += KERNEL_BASE;
	.text ALIGN (4K) : AT (ADDR (.text) - KERNEL_BASE) { *(.text .text.*) }
	.rodata ALIGN (4K) : AT (ADDR (.rodata) - KERNEL_BASE) { *(.rodata*) BYTE(0) }
	.data ALIGN (4K) : AT (ADDR (.data) - KERNEL_BASE) { *(.data*) CONSTRUCTORS }
	.bss ALIGN (4K) : AT (ADDR (.bss) - KERNEL_BASE) { *(COMMON) *(.bss*) *(.noinit) }
	_kernel_end = .;
	_kernel_pages = (_kernel_end - KERNEL_BASE - _kernel_start + 4095) / 4096;
	/DISCARD/ : { *(.comment) *(.note*) *(.tdata .tbss) }
}
