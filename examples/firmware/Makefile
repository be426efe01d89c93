CC = pycc
OBJCOPY = pyobjcopy
TARGET_ARCH = -march=rv32imac
CFLAGS = -Os -Wall
LDFLAGS = -nostartfiles -T board.ld -Wl,--gc-sections

firmware.hex: firmware.elf
	$(OBJCOPY) -O ihex $< $@

firmware.elf: start.o main.o board.ld
	$(LINK.o) start.o main.o -o $@

start.o: start.s
	$(COMPILE.c) $< -o $@
