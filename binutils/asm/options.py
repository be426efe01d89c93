"""What a caller may choose about one run of the assembler."""

from collections.abc import Callable


class Options:
    def __init__(self, machine: str = "x86", machine_options: list[str] | None = None) -> None:
        self.machine = machine  # "x86" or "riscv": the package under `binutils.asm`.
        # As typed and in order, for the machine to interpret: "--32", "-march=rv32g", "-fpic".
        self.machine_options = machine_options or []
        self.include_folders: list[str] = []
        self.definitions: dict[str, int] = {}  # --defsym
        self.keep_locals = False  # -L
        self.warnings = True
        self.fatal_warnings = False
        self.executable_stack: bool | None = None
        self.common_type = False  # --elf-stt-common=yes
        self.alternate_macros = False
        self.substitutes_section_names = False  # --sectname-subst
        self.compression = ""  # Of debug sections: "", "zlib", "zlib-gnu" or "zstd".

        self.debug = False  # -g or --gdwarf-N: describe the assembly source itself.
        self.dwarf_version = 0  # 0 unless --gdwarf-N chose one.
        self.cie_version = 0  # 0 unless --gdwarf-cie-version chose one.
        self.prefix_map: list[tuple[str, str]] = []  # --debug-prefix-map, in the order given.
        self.traditional_format = False

        # With an origin the result is not an object but bytes that run at that address.
        self.origin: int | None = None
        self.resolver: Callable[[str], int | None] | None = None
