"""ISA strings, such as "rv64imac_zba" or "rv32i2p1_m2p0", turned into sets of extensions."""

_IMPLIED = {
    "e": "i",
    "g": "i m a f d zicsr zifencei",
    "m": "zmmul",
    "f": "zicsr",
    "d": "f",
    "q": "d",
    "h": "zicsr",
    "v": "zve64d zvl128b",
    "zve64d": "d zve64f",
    "zve64f": "zve32f zve64x",
    "zve64x": "zve32x zvl64b",
    "zve32f": "f zve32x",
    "zve32x": "zvl32b",
    **{f"zvl{64 << n}b": f"zvl{32 << n}b" for n in range(11)},
    "zfh": "zfhmin",
    "zfhmin": "f",
    "zfinx": "zicsr",
    "zdinx": "zfinx",
    "zqinx": "zdinx",
    "zhinx": "zhinxmin",
    "zhinxmin": "zfinx",
    "zk": "zkn zkr zkt",
    "zkn": "zbkb zbkc zbkx zkne zknd zknh",
    "zks": "zbkb zbkc zbkx zksed zksh",
    "smaia": "ssaia",
    "smstateen": "ssstateen",
    "smepmp": "zicsr",
    "ssaia": "zicsr",
    "sscofpmf": "zicsr",
    "ssstateen": "zicsr",
    "sstc": "zicsr",
}
_DIGITS = "0123456789"


def parse_isa(text: str) -> frozenset[str]:
    """The extensions that are named or implied. It is empty if the text is no ISA string."""
    if not text.startswith(("rv32", "rv64")):
        return frozenset()
    named = dict(named_extensions(text))
    # Version 2.1 of the base moved these instructions to extensions of their own.
    moved = ["zicsr", "zifencei"] if named.get("i") in ("", "2", "2p0") else []
    return with_implied([*named, *moved])


def named_extensions(text: str) -> list[tuple[str, str]]:
    """Each name after "rv32" or "rv64", with its version as written: "", "2" or "2p1"."""
    return [pair for part in text[4:].split("_") for pair in _split(part)]


def with_implied(names: list[str]) -> frozenset[str]:
    pending = names.copy()
    found = set()
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += _IMPLIED.get(name, "").split()
    return frozenset(found)


def _split(part: str) -> list[tuple[str, str]]:
    """The names and versions between two underscores: single letters, then one long name."""
    pairs = []
    at = 0
    while at < len(part) and part[at] not in "sxz":
        end = _skip_digits(part, at + 1)
        if end > at + 1 and part[end : end + 1] == "p" and part[end + 1 : end + 2].isdigit():
            end = _skip_digits(part, end + 1)
        pairs.append((part[at], part[at + 1 : end]))
        at = end
    if rest := part[at:]:
        name = rest.rstrip(_DIGITS)
        if name != rest and name.endswith("p") and name[-2:-1].isdigit():
            name = name[:-1].rstrip(_DIGITS)
        pairs.append((name, rest[len(name) :]))
    return pairs


def _skip_digits(text: str, at: int) -> int:
    while at < len(text) and text[at] in _DIGITS:
        at += 1
    return at
