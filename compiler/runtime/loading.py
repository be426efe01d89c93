"""What a loader must know of dynamic programs that use the bundled C library.

The shared library is also the programs' interpreter. Their PT_INTERP is its path in the cache, so
the kernel and qemu start them. Another loader need not follow that path: it knows the library by
the last part, `LIBRARY_NAME`, which is also the DT_NEEDED entry, and asks `shared_library` for a
copy. It treats that as an ordinary library, and then does what libc/loader/ does:

- It binds every symbol at once. There is no lazy binding, no versions and no indirect functions.
- It gives each PT_TLS a block at a fixed distance from the thread pointer, the program's where
  the psABI puts it, and sets the pointer. On x86 the first word there holds the pointer itself,
  and the sixth a random one for the stack protector.
  A DTPMOD relocation gets that signed distance, which the library's `__tls_get_addr` adds to the
  thread pointer and to the DTPOFF word (on RISC-V the psABI's: the offset less 0x800).
  No distance is 1, by which the linker means the program's block.
- It runs the libraries' DT_INIT and DT_INIT_ARRAY, dependencies first, with argc, argv and envp.
  On RISC-V gp first gets the program's `__global_pointer$`. Start-up code runs the program's own.
- It jumps to the program's entry with the kernel's stack. %rdx, %edx or a0 holds 0 or a function
  that `exit` calls to run the libraries' destructors.

A static program needs only the stack, with AT_PHDR and AT_PHNUM: it sets up its own TLS.
"""

import os
from typing import Final

from compiler.target import I386, RV32, X86_64, Target, riscv_abi

LIBRARY_NAME: Final = "libc-pycc.so.1"


def shared_library(machine: int, flags: int, interpreter: str) -> str:
    """The library's path for a program with this e_machine, e_flags and PT_INTERP.

    Another release's copy may follow other conventions, so ours is taken, and built if need be.
    """
    from binutils.elf import constants as c
    from compiler.runtime.cache import built, fingerprint

    parts = interpreter.split("/")
    if parts[-3:][::2] == [fingerprint(), LIBRARY_NAME] and os.path.isfile(interpreter):
        return interpreter
    if machine in (c.EM_386, c.EM_X86_64):
        target = Target(I386 if machine == c.EM_386 else X86_64)
    else:
        isa = "rv32gc" if flags & c.EF_RISCV_RVC else "rv32g"
        target = Target(RV32, isa, riscv_abi(flags).replace("q", "d"))
    return f"{built(target, 'libc')}/{LIBRARY_NAME}"
