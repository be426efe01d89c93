"""x86-64 and i386 in ring 3."""

import struct
from collections.abc import Sequence
from typing import Final

import unicorn
from unicorn import x86_const as x86
from unicorn.unicorn_py3.arch.intel import UcIntel
from unicorn.unicorn_py3.unicorn import Uc

from binutils.run.cpu.base import Cpu, Trap
from binutils.run.cpu.paging import TableFormat
from binutils.run.cpu.remainder import FPREM, FPREM1, find_remainders, take_remainder
from binutils.run.machines import PAGE, Machine

_PRESENT, _WRITABLE, _USER, _ACCESSED, _DIRTY, _NO_EXECUTE = 1, 2, 4, 0x20, 0x40, 1 << 63
_KERNEL_PAGE: Final = _PRESENT | _WRITABLE | _ACCESSED | _DIRTY
_EFER: Final = 0xC000_0080
# Linux's selectors. Entry 12 of the descriptor table is the first for thread-local storage.
_CODE32, _DATA, _CODE64, _KERNEL_DATA = 0x23, 0x2B, 0x33, 0x18
_TLS_ENTRIES: Final = range(12, 15)
_BOOT_CODE: Final = 0x100
_BOOT_STACK: Final = 0x200
_PAGE_FAULT: Final = 14
_KINDS: Final = {0: "division", 1: "breakpoint", 6: "illegal", 16: "floating point"}


def _registers(names: str) -> tuple[int, ...]:
    return tuple(getattr(x86, f"UC_X86_REG_{name}") for name in names.upper().split())


def base_register(is_fs: bool) -> int:
    return x86.UC_X86_REG_FS_BASE if is_fs else x86.UC_X86_REG_GS_BASE


def _leaf_flags(access: int) -> int:
    flags = _PRESENT | _USER | _ACCESSED | _DIRTY | access & _WRITABLE
    return flags if access & 4 else flags | _NO_EXECUTE


def _descriptor(base: int, kind: int, size_flags: int = 0xC) -> bytes:
    """A segment without a limit."""
    fields = base & 0xFFFF, base >> 16 & 0xFF, kind, size_flags << 4 | 0xF, base >> 24
    return struct.pack("<HHBBBB", 0xFFFF, *fields)


class X86(Cpu):
    spin_code = bytes.fromhex("8d4001 ebfb")  # 1: lea 1(%eax),%eax; jmp 1b
    spin_step = 3

    def __init__(self, machine: Machine) -> None:
        self._is_long = machine.bits == 64
        mode = unicorn.UC_MODE_64 if self._is_long else unicorn.UC_MODE_32
        branch = _PRESENT | _WRITABLE | _USER | _ACCESSED
        tables = TableFormat(4 if self._is_long else 3, 8, 0, branch, _leaf_flags)
        super().__init__(machine, unicorn.UC_ARCH_X86, mode, tables)
        special = _registers("rip rsp rbp rax rdx" if self._is_long else "eip esp ebp eax edx")
        self.pc_register, self.sp_register, self.frame_register = special[:3]
        self.result_register, self.exit_function_register = special[3:]
        self.number_register = self.result_register
        self._remainders: set[int] = set()
        if self._is_long:
            self.system_call_registers = _registers("rdi rsi rdx r10 r8 r9")
            self.argument_registers = _registers("rdi rsi rdx")
            self.service_code = bytes.fromhex("0f05 c3")  # syscall; ret
            self.engine.hook_add(
                unicorn.UC_HOOK_INSN, self._on_syscall, aux1=x86.UC_X86_INS_SYSCALL
            )
        else:
            self.system_call_registers = _registers("ebx ecx edx esi edi ebp")
            self.argument_registers = ()
            self.service_code = bytes.fromhex("cd80 c3")  # int $0x80; ret

    def boot(self) -> None:
        top, engine = self.machine.top, self.engine
        assert isinstance(engine, UcIntel)
        self.pages.enter(top, top + PAGE, _KERNEL_PAGE)
        self._set_descriptor(_KERNEL_DATA, _descriptor(0, 0x93))
        self._set_descriptor(_CODE32, _descriptor(0, 0xFB))
        self._set_descriptor(_DATA, _descriptor(0, 0xF3))
        self._set_descriptor(_CODE64, _descriptor(0, 0xFB, 0xA))
        frame = self.stubs, _CODE64 if self._is_long else _CODE32, 0x202, 0, _DATA
        page = self.pages.view(top)
        struct.pack_into("<5Q" if self._is_long else "<5I", page, _BOOT_STACK, *frame)
        page[_BOOT_CODE : _BOOT_CODE + 2] = b"\x48\xcf" if self._is_long else b"\xcf\x90"  # iret
        engine.reg_write(x86.UC_X86_REG_CR3, self.pages.root)
        engine.reg_write(x86.UC_X86_REG_CR4, 0x620)  # Wide page table entries, and SSE.
        engine.msr_write(_EFER, 0xD01 if self._is_long else 0x800)  # No-execute, and long mode.
        engine.reg_write(x86.UC_X86_REG_CR0, 0x8001_0033)  # Paging, protection and the FPU.
        engine.reg_write(x86.UC_X86_REG_GDTR, (0, top, _BOOT_CODE - 1, 0))
        engine.reg_write(x86.UC_X86_REG_FPCW, 0x37F)
        engine.reg_write(x86.UC_X86_REG_FPTAG, 0xFFFF)
        engine.reg_write(x86.UC_X86_REG_MXCSR, 0x1F80)
        if not self._is_long:
            self.set(x86.UC_X86_REG_SS, _KERNEL_DATA)
            self.set(x86.UC_X86_REG_DS, _DATA)
            self.set(x86.UC_X86_REG_ES, _DATA)
        self.set(self.sp_register, top + _BOOT_STACK)
        self.set(self.pc_register, top + _BOOT_CODE)
        self.run()
        self._before_any_fault = self.save()

    def recover(self) -> None:
        # Unicorn takes a second fault for a double fault, and only a whole context undoes that.
        names = "eflags fpcw fpsw fptag mxcsr fp0 fp1 fp2 fp3 fp4 fp5 fp6 fp7"
        names += "".join(f" xmm{number}" for number in range(self.machine.bits // 4))
        if self._is_long:
            names += " rax rbx rcx rdx rsi rdi rbp rsp rip r8 r9 r10 r11 r12 r13 r14 r15"
            names += " fs_base gs_base"
        else:
            names += " eax ebx ecx edx esi edi ebp esp eip fs gs"
        values = [(register, self.engine.reg_read(register)) for register in _registers(names)]
        self.restore(self._before_any_fault)
        for register, value in values:
            self.engine.reg_write(register, value)

    def _set_descriptor(self, selector: int, descriptor: bytes) -> None:
        self.pages.view(self.machine.top)[selector & ~7 : (selector & ~7) + 8] = descriptor

    def set_tls_entry(self, entry: int, base: int) -> int | None:
        """Entry -1 asks for a free one. Return the entry that was set."""
        if entry == -1:
            table = self.pages.view(self.machine.top)
            entry = next((free for free in _TLS_ENTRIES if not table[8 * free]), -1)
        if entry not in _TLS_ENTRIES or self._is_long:
            return None
        self._set_descriptor(8 * entry, _descriptor(base, 0xF3))
        for register in _registers("fs gs"):
            if self.get(register) >> 3 == entry:
                self.set(register, 8 * entry + 3)
        return entry

    def set_thread_pointer(self, address: int) -> None:
        if self._is_long:
            self.set(x86.UC_X86_REG_FS_BASE, address)
        else:
            self.set_tls_entry(_TLS_ENTRIES[0], address)
            self.set(x86.UC_X86_REG_GS, 8 * _TLS_ENTRIES[0] + 3)

    def link(self, return_address: int, arguments: Sequence[int]) -> list[int]:
        for register, value in zip(self.argument_registers, arguments, strict=False):
            self.set(register, value)
        return [return_address, *arguments[len(self.argument_registers) :]]

    def describe_exception(self, number: int) -> Trap:
        pc = self.pc
        if number == 0x80 and not self._is_long:
            return Trap("system call", pc - 2)
        if number == _PAGE_FAULT:
            address = self.get(x86.UC_X86_REG_CR2)
            return Trap("execute" if address == pc else "access", pc, address)
        if number == 3:
            return Trap("breakpoint", pc - 1)
        if number >= 32:
            return Trap("foreign call" if number == 0x80 else "protection", pc - 2)
        return Trap(_KINDS.get(number, "protection"), pc)

    def inspect_code(self, address: int, code: bytes) -> None:
        for place in {address + offset for offset in find_remainders(code)} - self._remainders:
            self._remainders.add(place)
            self.engine.hook_add(unicorn.UC_HOOK_CODE, self._on_remainder, begin=place, end=place)

    def _on_remainder(self, engine: Uc, address: int, size: int, data: None) -> None:
        code = bytes(
            self.pages.view(at & -PAGE)[at % PAGE] for at in range(address, address + size)
        )
        if code in (FPREM, FPREM1) and take_remainder(engine, code == FPREM1):
            self.set(self.pc_register, address + size)

    def _on_syscall(self, engine: Uc, data: None) -> None:
        self.stop_at(Trap("system call", self.pc), skipped=2)
