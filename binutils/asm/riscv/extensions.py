"""The extensions that `-march=`, `.attribute arch` and `.option arch` turn on."""

from collections.abc import Container

from binutils.arch.riscv.isa import named_extensions, with_implied
from binutils.arch.riscv.opcodes import TABLES
from binutils.arch.riscv.versioned_isa import (
    LETTERS,
    UNSTATED,
    Isa,
    IsaError,
    Version,
    read_isa,
    read_version,
)
from binutils.suggestions import suggestion

# Later names for parts of an extension, which newer compilers state along with the whole.
_PARTS = {"zaamo": "a", "zalrsc": "a", "zca": "c", "zcd": "c", "zcf": "c"}
_FIRST_VERSIONS = f"""
    h v zawrs zba zbb zbc zbkb zbkc zbkx zbs zdinx zfh zfhmin zfinx zhinx zhinxmin zicbom zicbop
    zicboz zk zkn zknd zkne zknh zkr zks zksed zksh zkt zmmul zqinx zve32x zve32f zve32d zve64x
    zve64f zve64d smaia smepmp smstateen ssaia sscofpmf ssstateen sstc svinval svnapot svpbmt
    {TABLES["xthead"]} {" ".join(f"zvl{32 << n}b" for n in range(12))}
"""
_COMMON = dict.fromkeys([*_FIRST_VERSIONS.split(), *_PARTS], (1, 0)) | {
    "e": (1, 9),
    "g": UNSTATED,
    "zihintpause": (2, 0),
    "ztso": (0, 1),
    **dict.fromkeys("imafdqc", (2, 0)),
}
_RATIFIED = _COMMON | {"i": (2, 1), "zicsr": (2, 0), "zifencei": (2, 0)}
_RATIFIED |= dict.fromkeys("fdq", (2, 2))
# The default versions in each edition of the manual. Those left unstated are not recorded.
EDITIONS: dict[str, dict[str, Version]] = {
    "2.2": _COMMON | {"zicsr": UNSTATED, "zifencei": UNSTATED},
    "20190608": _RATIFIED,
    "20191213": _RATIFIED | {"a": (2, 1)},
}


class Extensions:
    """Never changed once built. `names` has all that is implied, and "rv32" or "rv64"."""

    def __init__(self, bits: int, stated: dict[str, Version], edition: str) -> None:
        self.bits = bits
        self.edition = edition
        defaults = EDITIONS[edition]
        versions = {name: _version(name, version, defaults) for name, version in stated.items()}
        versions = {
            name: defaults[name] for name in with_implied([*versions]) - {*versions}
        } | versions
        if "e" not in versions and versions["i"] < (2, 1):
            versions = {name: defaults[name] for name in ("zicsr", "zifencei")} | versions
        self._versions = versions
        self._check()
        self.names = frozenset(versions) | {f"rv{bits}"}
        self.text = str(Isa(bits, {n: v for n, v in versions.items() if v != UNSTATED}))

    def _check(self) -> None:
        versions = self._versions
        if "e" in versions and self.bits == 64:
            raise IsaError("the base 'e' needs rv32")
        if self.bits == 32 and versions.get("q", (2, 2)) < (2, 2):
            raise IsaError("on rv32, 'q' needs version 2.2: use -misa-spec=20191213")
        if "zfinx" in versions and "f" in versions:
            raise IsaError("'zfinx' cannot be combined with 'f', or with what implies it")
        if "zvl32b" in versions and not any(name.startswith("zve") for name in versions):
            raise IsaError("a 'zvl' extension needs 'v' or a 'zve' extension")

    def changed(self, changes: str) -> "Extensions":
        """After `.option arch`: "+zba,-c", or a whole ISA string."""
        if not changes.startswith(("+", "-")):
            return parse_extensions(changes, self.edition)
        versions = self._versions.copy()
        for change in map(str.strip, changes.split(",")):
            named = named_extensions("rvXX" + change[1:])
            if len(named) != 1 or change[0] not in "+-":
                raise IsaError(f"expected '+' or '-' and one known extension, not '{change}'")
            name, stated = named[0]
            version = _version(name, read_version(stated), EDITIONS[self.edition])
            if name in ("e", "i", "g"):
                raise IsaError(f"the base '{name}' cannot be added or removed")
            if change[0] == "+":
                _check_whole(name, versions)
                versions.setdefault(name, version)
            else:
                versions = {n: v for n, v in versions.items() if name not in (n, _PARTS.get(n))}
        return Extensions(self.bits, versions, self.edition)


def parse_extensions(text: str, edition: str) -> Extensions:
    isa = read_isa(text)
    if "g" in isa:
        isa.versions["g"] = UNSTATED  # It only stands for others.
    extensions = Extensions(isa.bits, isa.versions, edition)
    for name in isa.versions:
        _check_whole(name, extensions.names)
    return extensions


def _check_whole(name: str, names: Container[str]) -> None:
    if name in _PARTS and _PARTS[name] not in names:
        raise IsaError(f"'{name}' is supported only together with '{_PARTS[name]}'")


def _version(name: str, stated: Version, defaults: dict[str, Version]) -> Version:
    if name in defaults:
        return defaults[name] if stated == UNSTATED else stated
    is_reserved = name in LETTERS or (name[0] == "x" and len(name) > 1)
    if is_reserved and stated != UNSTATED:
        return stated
    hint = suggestion(name, defaults) or (f"; it needs a version, as in {name}1p0" * is_reserved)
    raise IsaError(f"unknown ISA extension '{name}'{hint}")
