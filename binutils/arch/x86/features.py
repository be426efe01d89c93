"""Which processors and extensions have an instruction, from `features.txt`."""

import os
import re
from functools import cache

from binutils.arch.x86 import operands, registers, request
from binutils.arch.x86.recipes import Recipe
from binutils.arch.x86.tables import table_lines

Features = frozenset[str]

# Marks of processors that are no extension a user can name.
_LEVELS = frozenset(("186", "286", "386", "486", "586", "686", "long", "fisttp", "invlpgb"))
_GROUPS = {"sse4": ("sse4.1",), "abm": ("lzcnt", "popcnt"), "tsx": ("rtm", "hle")}
_WIDER = {"aes": "vaes", "pclmul": "vpclmulqdq"}
_FLOATING = re.compile(r"vp(test|ermil|erm2f)|v(?!p|mpsadbw|movntdqa)")


@cache
def _rows(kind: str) -> list[list[str]]:
    lines = table_lines(os.path.join(os.pardir, "features"))
    most = 2 if kind == "needs" else -1
    return [line.split(None, most)[1:] for line in lines if line.startswith(kind)]


@cache
def processors() -> dict[str, list[str]]:
    return {name: parts for name, *parts in _rows("processor")}


@cache
def _bases() -> dict[str, list[str]]:
    return {name: bases for names, *bases in _rows("extension") for name in names.split(",")}


@cache
def everything() -> Features:
    names = {*_LEVELS, *_bases(), "hle"}
    for needed, pattern in _rows("needs"):
        names.update(re.findall(r"[\w.]+", pattern.split()[1] if needed == "=" else needed))
    return frozenset(names)


def is_extension(name: str) -> bool:
    return name in everything() - _LEVELS


def included(name: str) -> Features:
    """All that comes with a processor or an extension."""
    parts = processors().get(name, _bases().get(name, []))
    return frozenset([name]).union(*(included(part.lstrip("+")) for part in parts))


def without(features: Features, name: str) -> Features:
    """Take away an extension, and those that rest on it."""
    parts = _GROUPS.get(name, (name,))
    return frozenset(f for f in features if not any(_rests_on(f, part) for part in parts))


def _rests_on(feature: str, base: str) -> bool:
    return feature == base or any(_rests_on(other, base) for other in _bases().get(feature, []))


def missing(recipe: Recipe, features: Features) -> str:
    """An extension or a level that the recipe needs and `features` lack, or nothing."""
    unmet = [needed for needed in _needs(recipe) if features.isdisjoint(needed.split("|"))]
    return unmet[0].replace("|", " or ") if unmet else ""


def _needs(recipe: Recipe) -> list[str]:
    form = recipe.form
    text = f"{form.extension} {form.mnemonic} {','.join(spec.text for spec in form.operands)}"
    found = next((n for n, pattern in _rows("needs") if re.fullmatch(pattern, text)), "")
    needs = [form.mnemonic] if found == "=" else found.split(",") if found else []
    kinds = 0
    for slot in recipe.slots:
        kinds |= slot.kinds
    if kinds & request.kind_of(registers.MMX):
        needs.append("mmx")
    if recipe.size == 4:
        needs.append("386")
    if recipe.family == request.EVEX:
        is_packed = any(spec.size <= operands.VECTOR_SIZE for spec in form.operands)
        needs.append("avx512vl" if is_packed and recipe.length < 64 else "avx512f")
    elif form.extension == "avx":
        is_integer = recipe.length == 32 and not _FLOATING.match(form.mnemonic)
        needs = [_WIDER.get(need, need) if recipe.length == 32 else need for need in needs]
        needs.append("avx2" if is_integer else "avx")
    return needs
