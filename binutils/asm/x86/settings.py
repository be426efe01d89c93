"""What the command line and the directives choose about the machine."""

from binutils.diagnostics import UsageError

# Without 0F 1F, padding is made of lea.
_WITHOUT_LONG_NOPS = "generic32 i8086 i186 i286 i386 i486 i586 i686 pentium iamcu k6 k6_2"
_ONLY_32_BITS = "pentiumpro pentiumii pentiumiii pentium4 prescott core athlon"
_WITH_64_BITS = (
    "generic64 nocona core2 corei7 opteron k8 amdfam10 bdver1 bdver2 bdver3 bdver4"
    " znver1 znver2 znver3 znver4 btver1 btver2"
)
_SLOW_AT_LONG_NOPS = "generic32 i386 i486 i586 i686 pentium iamcu pentiumpro pentiumii pentiumiii"

# Each option, and the settings that it makes.
_OPTIONS: dict[str, dict[str, object]] = {
    "--32": {"is_elf64": False, "is_x32": False},
    "--64": {"is_elf64": True, "is_x32": False},
    "--x32": {"is_elf64": True, "is_x32": True},
    "-n": {"keeps_nop_filler": True},
    "-msyntax=att": {"intel": False},
    "-msyntax=intel": {"intel": True},
    "-mmnemonic=att": {"intel_mnemonics": False},
    "-mmnemonic=intel": {"intel_mnemonics": True},
    "-mnaked-reg": {"naked": True},
    "-mindex-reg": {"has_zero_index": True},
    "-mshared": {"is_shared": True},
    "-mamd64": {"intel64": False},
    "-mintel64": {"intel64": True},
    "-mrelax-relocations=yes": {"relaxes": True},
    "-mrelax-relocations=no": {"relaxes": False},
    "-momit-lock-prefix=yes": {"omits_lock": True},
    "-momit-lock-prefix=no": {"omits_lock": False},
}
# These change no byte, or ask for what is done anyway.
_HARMLESS = (
    "-q -k -s -Qy -Qn -O0 --divide -mx86-used-note=no -mavxscalar=128 -mvexwig=0 -mevexlig=128"
    " -mevexwig=0 -mevexrcig=rne -mfence-as-lock-add=no -malign-branch-boundary=0 -msse-check=none"
    " -moperand-check=none -moperand-check=warning -mlfence-after-load=no -mlfence-before-ret=none"
    " -mlfence-before-indirect-branch=none"
)


class Settings:
    def __init__(self, options: list[str]) -> None:
        self.is_elf64 = True  # x32 too: the object is for x86-64.
        self.is_x32 = False
        self.is_shared = False
        self.relaxes = True
        self.omits_lock = False
        self.keeps_nop_filler = False
        self.intel64 = False
        # The directives change the rest.
        self.intel = False
        self.intel_mnemonics = False
        self.naked = False
        self.has_zero_index = False
        self.wide_stack = False
        for option in options:
            if not option.startswith(("-march=", "-mtune=")):
                self._apply(option)
        self.bits = 64 if self.is_elf64 else 32
        self.has_long_nops = self.is_elf64
        # The architecture overrules the tuning.
        for option in sorted(options, key=lambda option: option.startswith("-march=")):
            if option.startswith(("-march=", "-mtune=")):
                self._choose_processor(option)
        self.default_long_nops = self.has_long_nops
        self.saved: list[bool] = []  # By `.arch push`.

    def _apply(self, option: str) -> None:
        if option in _OPTIONS:
            vars(self).update(_OPTIONS[option])
        elif option not in _HARMLESS.split():
            raise UsageError(f"option '{option}' is not supported for x86")

    def _choose_processor(self, option: str) -> None:
        name, *extensions = option[7:].split("+")
        if option.startswith("-mtune") and name in processors() and not extensions:
            if name not in ("i8086", "i186", "i286"):
                self.has_long_nops = name not in _SLOW_AT_LONG_NOPS.split()
            return
        for part in [name] * bool(name) + ["." + extension for extension in extensions]:
            if problem := self.choose_architecture(part):
                raise UsageError(f"option '{option}': {problem}")

    def choose_architecture(self, name: str) -> str:
        """A processor, or an extension with a dot before it. Return what is wrong, if anything."""
        if name in (".nop", ".nonop"):
            self.has_long_nops = name == ".nop"
        elif name.startswith("."):
            return ""
        elif name not in processors():
            return f"unknown processor '{name}'"
        elif self.bits == 64 and name not in _WITH_64_BITS.split():
            return f"'{name}' has no 64-bit mode"
        else:
            self.has_long_nops = name not in _WITHOUT_LONG_NOPS.split()
        return ""

    def key(self) -> str:
        """Names all that the meaning of an instruction's text depends on."""
        flags = (self.intel, self.intel_mnemonics, self.naked, self.has_zero_index, self.wide_stack)
        return f"{self.bits} {flags}"


def processors() -> list[str]:
    return f"{_WITHOUT_LONG_NOPS} {_ONLY_32_BITS} {_WITH_64_BITS}".split()
