"""How one translation unit is to be compiled. The driver fills this in from GCC's flags."""

from compiler.target import I386, RV32, Target

VISIBILITIES = ("default", "hidden", "internal", "protected")
# What -fcf-protection covers, as both `__CET__` and the property note number it.
BRANCHES, RETURNS = 1, 2


class Guard:
    """Where the stack protector finds its secret word."""

    def __init__(self, target: Target) -> None:
        self.is_global = target.name == RV32
        self.register = "tp" if target.name == RV32 else "gs" if target.name == I386 else "fs"
        self.offset = 0 if target.name == RV32 else 5 * target.word


class CompileOptions:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.standard = 2017  # 1989, 1999, 2011 or 2017.
        self.gnu = True  # -std=gnu..., as against -std=c...
        self.hosted = True
        self.builtins = True  # Cleared by -fno-builtin and -ffreestanding.
        self.is_char_signed = target.is_char_signed
        self.gnu89_inline = False
        self.common = False

        self.macros: list[tuple[str, str]] = []  # ("D" or "U", what follows), in order.
        self.forced_includes: list[str] = []
        self.macro_files: list[str] = []  # Read for their definitions alone.
        self.quote_folders: list[str] = []
        self.include_folders: list[str] = []
        self.system_folders: list[str] = []
        self.is_preprocessed = False  # A .i file.
        self.is_assembly = False  # A .S file.
        self.trigraphs = False
        self.only_standard_macros = False  # -undef
        self.allows_missing_headers = False  # -MG
        self.macro_prefix_map: list[tuple[str, str]] = []  # Old and new starts of __FILE__.

        self.warnings: list[str] = []  # What follows each -W, in order.
        self.silent = False
        self.pedantic = ""  # "warn" or "error".
        self.max_errors = 50  # 0 for no limit.

        self.optimisation = "0"  # Or "1", "2" or "s".
        self.turned_off: set[str] = set()  # Optimisations, such as "inline" for -fno-inline.
        self.debug = False
        self.describes_variables = True  # Cleared by -g1.
        self.debug_prefix_map: list[tuple[str, str]] = []
        self.pic = ""  # "pic" for a shared library, "pie" for a program.
        self.code_model = ""  # From -mcmodel.
        self.visibility = "default"
        self.function_sections = False
        self.data_sections = False
        self.unwind_tables = True
        self.unwinds_calls = False  # The driver turns this and the next into the last.
        self.passes_exceptions = False
        self.signed_overflow_wraps = False
        self.strict_aliasing = True
        self.math_errno = True  # Without it `sqrt` may be an instruction alone.
        self.contracts = False  # -ffp-contract=fast: a product and a sum may be rounded once.
        self.small_data_limit = 8  # On RV32, the most bytes of a variable that lies near gp.
        self.function_alignment = 1
        self.realigns_stack = False  # -mstackrealign
        self.thread_model = ""  # From -ftls-model.

        self.stack_protector = ""  # "plain", "strong", "all" or "explicit".
        self.smallest_buffer = 8  # Of the char arrays for which "plain" guards a function.
        self.guard = Guard(target)
        self.control_protection = 0  # BRANCHES, RETURNS or both.
        self.probes_stack = False
        self.checks_stack = False  # -fstack-check, which the driver turns into the last.
        self.automatic_fill = ""  # "zero" or "pattern", for variables without an initialiser.
        self.zeroed_registers = "skip"  # From -fzero-call-used-regs.
        self.strict_flexible_arrays = 0

    def copy(self) -> "CompileOptions":
        """The two share their lists. The module `copy` is slow to import."""
        other = CompileOptions(self.target)
        vars(other).update(vars(self))
        return other


def remapped(path: str, prefix_map: list[tuple[str, str]]) -> str:
    """The last pair that applies counts."""
    for old, new in reversed(prefix_map):
        if path.startswith(old):
            return new + path[len(old) :]
    return path
