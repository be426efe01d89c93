"""An ISA with the version of each extension, as `Tag_RISCV_arch` records it."""

from binutils.arch.riscv.isa import named_extensions
from binutils.diagnostics import BinutilsError

Version = tuple[int, int]
UNSTATED: Version = (0, 0)

# The canonical order of the single letters, and of the Z extensions by their second letter.
LETTERS = "eigmafdqlcbkjtpvnh"
_PREFIXES = "zsx"
_MOST_DIGITS = 9


class IsaError(BinutilsError):
    """An ISA string is malformed, or two cannot be merged."""


class Isa:
    """`str` gives the canonical string, such as "rv64i2p1_m2p0_zicsr2p0"."""

    def __init__(self, bits: int, versions: dict[str, Version]) -> None:
        self.bits = bits
        self.versions = versions

    def __contains__(self, name: str) -> bool:
        return name in self.versions

    def __str__(self) -> str:
        names = sorted(self.versions, key=_rank)
        if "e" in self and "i" in self:
            names.remove("i")
        return f"rv{self.bits}" + "_".join(_spell(name, self.versions[name]) for name in names)

    def merged(self, other: "Isa") -> "Isa":
        """The extensions of both, each in its later version. The bases must agree."""
        if self.bits != other.bits or ("e" in self) != ("e" in other):
            raise IsaError(f"the ISA {other} has another base than {self}")
        later = {
            name: max(version, self.versions.get(name, UNSTATED))
            for name, version in other.versions.items()
        }
        return Isa(self.bits, self.versions | later)


def read_isa(text: str) -> Isa:
    """Just what the string names: nothing implied is added, and any name is taken."""
    if text != text.lower():
        raise IsaError(f"the ISA string `{text}' has upper-case letters")
    if not text.startswith(("rv32", "rv64")):
        raise IsaError(f"the ISA string `{text}' does not begin with rv32 or rv64")
    if not text.startswith(("e", "i", "g"), 4):
        raise IsaError(f"the ISA string `{text}' must go on with e, i or g after {text[:4]}")
    versions: dict[str, Version] = {}
    for name, version in named_extensions(text):
        if not (name.isascii() and name[0].isalpha()):
            raise IsaError(f"the ISA string `{text}' has `{name}' where an extension should be")
        versions.setdefault(name, read_version(version))
    return Isa(int(text[2:4]), versions)


def read_version(text: str) -> Version:
    major, _, minor = text.partition("p")
    if max(len(major), len(minor)) > _MOST_DIGITS or not text.isascii():
        raise IsaError(f"`{text}' is not a version of an extension")
    return int(major or 0), int(minor or 0)


def _spell(name: str, version: Version) -> str:
    return name if version == UNSTATED else f"{name}{version[0]}p{version[1]}"


def _rank(name: str) -> tuple[int, int, str]:
    prefix = _PREFIXES.find(name[0])
    letter = name[0] if prefix < 0 else name[1:2] if prefix == 0 else ""
    return prefix, (LETTERS + letter).find(letter), name
