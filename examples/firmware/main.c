/* Sets up memory, prints a line on the serial port and turns the board off. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define UART (*(volatile uint8_t *)0x10000000)
#define POWER (*(volatile uint32_t *)0x100000)
#define POWER_OFF 0x5555

extern char data_source[], data_start[], data_end[], bss_start[], bss_end[];

char board[] = "virt";
char line[32];

void reset(void)
{
    memcpy(data_start, data_source, data_end - data_start);
    memset(bss_start, 0, bss_end - bss_start);
    snprintf(line, sizeof line, "hello from %s\n", board);
    for (char *next = line; *next; next++)
        UART = *next;
    POWER = POWER_OFF;
}
