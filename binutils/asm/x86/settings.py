"""What the command line and the directives choose about the machine."""

from binutils.diagnostics import UsageError

# Tuned for these, padding is made of lea.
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


class Architecture:
    """What `.arch` and `-march` choose."""

    def __init__(self, features: frozenset[str] | None, has_long_nops: bool) -> None:
        self.features = features  # None allows every instruction.
        self.has_long_nops = has_long_nops

    def lacks(self, feature: str) -> bool:
        return self.features is not None and feature not in self.features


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
        self.architecture = Architecture(None, self.is_elf64)
        # The architecture overrules the tuning.
        for option in sorted(options, key=lambda option: option.startswith("-march=")):
            if option.startswith(("-march=", "-mtune=")):
                self._choose_processor(option)
        self.default_architecture = self.architecture
        self.saved: list[Architecture] = []  # By `.arch push`.

    def _apply(self, option: str) -> None:
        if option in _OPTIONS:
            vars(self).update(_OPTIONS[option])
        elif option not in _HARMLESS.split():
            raise UsageError(f"option '{option}' is not supported for x86")

    def _choose_processor(self, option: str) -> None:
        from binutils.arch.x86.features import processors

        name, *extensions = option[7:].split("+")
        if option.startswith("-march"):
            for part in [name] * bool(name) + ["." + extension for extension in extensions]:
                if problem := self.choose_architecture(part):
                    raise UsageError(f"option '{option}': {problem}")
        elif name not in processors() or extensions:
            raise UsageError(f"option '{option}': unknown processor")
        elif name not in ("i8086", "i186", "i286"):
            self.architecture = Architecture(None, name not in _SLOW_AT_LONG_NOPS.split())

    def choose_architecture(self, name: str) -> str:
        """A processor, or an extension with a dot before it. Return what is wrong, if anything."""
        from binutils.arch.x86 import features

        chosen, has_long_nops = self.architecture.features, self.architecture.has_long_nops
        extension = name[1:].replace("no87", "no8087")
        if name in features.processors():
            chosen = features.included(name)
            has_long_nops = "nop" in chosen
            if self.bits == 64 and "long" not in chosen:
                return f"'{name}' has no 64-bit mode"
        elif name[:1] == "." and features.is_extension(extension):
            chosen = chosen and chosen | features.included(extension)
            has_long_nops |= extension == "nop"
        elif name[:3] == ".no" and features.is_extension(extension[2:]):
            chosen = features.without(chosen or features.everything(), extension[2:])
            has_long_nops &= extension != "nonop"
        else:
            return f"unknown processor or extension '{name}'"
        self.architecture = Architecture(chosen, has_long_nops)
        return ""

    def key(self) -> str:
        """Names all that the meaning of a statement's text depends on."""
        flags = (self.intel, self.intel_mnemonics, self.naked, self.has_zero_index, self.wide_stack)
        chosen = self.architecture
        features = chosen.features and sorted(chosen.features)
        return f"{self.bits} {flags} {features} {chosen.has_long_nops}"
