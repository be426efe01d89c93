"""Machines known by their names alone: LoongArch, SPARC, m68k, AVR, Xtensa, MSP430 and BPF."""
