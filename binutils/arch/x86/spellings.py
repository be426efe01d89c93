"""Finds the recipes of a mnemonic as it is written, best first."""

import os
from functools import cache

from binutils.arch.x86 import forms, opcodes, operands, request
from binutils.arch.x86.forms import Form
from binutils.arch.x86.recipes import Recipe, Spelling, expand
from binutils.arch.x86.request import Mode
from binutils.arch.x86.tables import table_lines

_CONDITIONS = "o no b,c,nae ae,nb,nc e,z ne,nz be,na a,nbe s ns p,pe np,po l,nge ge,nl le,ng g,nle"
_CONDITIONAL = (("j", ""), ("set", ""), ("cmov", ""), ("cmp", "xadd"))
# AVX's first sixteen predicates may also be spelled out.
_LONG_PREDICATES = (
    "eq_oq lt_os le_os unord_q neq_uq nlt_us nle_us ord_q"
    " eq_uq nge_us ngt_us false_oq neq_oq ge_os gt_os true_uq"
)
_ATT_SUFFIXES = {"b": 1, "w": 2, "l": 4, "q": 8, "x": 16, "y": 32, "z": 64}
_INTEL_SUFFIXES = {"b": 1, "w": 2, "d": 4, "q": 8}
_X87_SUFFIXES = {"s": 2, "l": 4}  # For the size of a saved environment.
# Mnemonics of their own that are also another with a suffix.
_TWO_READINGS = ("movq", "movd", "movsb", "movsw", "movsl", "movsd", "cmpsd")
_FAMILIES = (("legacy",), ("vex", "evex"))

Lines = dict[str, list[tuple[str, str]]]

_found: dict[tuple[object, ...], list[Recipe]] = {}


def find_recipes(name: str, mode: Mode) -> list[Recipe]:
    """The result is shared by all runs in the process, and must not be changed."""
    key = (name, *mode.key())
    recipes = _found.get(key) or _search(name, mode)
    if recipes:
        _found[key] = recipes
    return recipes


def _search(name: str, mode: Mode) -> list[Recipe]:
    """The vector tables are read only for a name that the others lack."""
    for families in _FAMILIES:
        recipes = [
            recipe for recipe in _recipes(name, families, mode) if "suffixed" not in recipe.notes
        ]
        if not recipes or name in _TWO_READINGS:
            recipes = _with_suffix(name, families, mode) + recipes
        if recipes:
            return _available(_pair_up(recipes), mode)
    return []


def _available(recipes: list[Recipe], mode: Mode) -> list[Recipe]:
    if mode.features is None:
        return recipes
    from binutils.arch.x86.features import missing

    recipes = [recipe for recipe in recipes if not missing(recipe, mode.features)]
    if all(recipe.family != request.EVEX for recipe in recipes):
        for recipe in recipes:
            recipe.flags &= ~forms.MARK_VEX
    return recipes


def all_names() -> set[str]:
    """The mnemonics, without suffixes and synonyms of conditions."""
    names = {name for families in _FAMILIES for name in _index(families)} | set(_rules())
    return {name.replace("*", "") for name in names}


def _with_suffix(name: str, families: tuple[str, ...], mode: Mode) -> list[Recipe]:
    letter = name[-1:]
    usual = _INTEL_SUFFIXES if mode.intel else _ATT_SUFFIXES
    if letter not in usual and letter != "s":
        return []
    recipes = []
    for recipe in _recipes(name[:-1], families, mode):
        is_environment = recipe.form.extension == "x87" and recipe.size and not mode.intel
        if recipe.suffix_size != (_X87_SUFFIXES if is_environment else usual).get(letter):
            continue
        if letter != "z" or _hides_length(recipe):
            recipe.has_default = True
            recipe.needs_size = False
            recipes.append(recipe)
    return recipes


def _hides_length(recipe: Recipe) -> bool:
    return recipe.form.operands[0].size != operands.HALF_VECTOR


def _recipes(name: str, families: tuple[str, ...], mode: Mode) -> list[Recipe]:
    spellings = _spellings(name, families, not (mode.intel or mode.intel_mnemonics))
    if mode.intel and spellings and _is_att_only(name, spellings[0].form):
        return []
    recipes = [recipe for spelling in spellings for recipe in expand(spelling, mode)]
    recipes = [r for r in recipes if r.family != request.EVEX or "vex" not in r.notes]
    for recipe in recipes:
        if recipe.form.mnemonic.startswith("set") and recipe.count:
            recipe.suffix_size = 1
        elif mode.intel and recipe.form.extension == "x87" and not recipe.size:
            recipe.suffix_size = recipe.width if name.startswith("fi") else recipe.width & 4
    return sorted(recipes, key=lambda recipe: _rank(recipe, mode))


def _is_att_only(name: str, form: Form) -> bool:
    return (
        form.extension == "x87" and name == form.att_mnemonic != form.mnemonic and name[-1] != "t"
    )


def _rank(recipe: Recipe, mode: Mode) -> tuple[int, ...]:
    """GNU's choice: VEX before EVEX, the usual size, then the shorter encoding."""
    form = recipe.form
    if recipe.family == request.EVEX:
        return (1,)
    if form.flags & forms.MARK_VEX:
        return (2,)
    is_near_in_16 = (
        mode.bits == 16 and mode.intel and form.flags & forms.INDIRECT and recipe.size > 2
    )
    return (
        0,
        recipe.width == 1 and "quiet" not in recipe.notes,
        not recipe.is_usual,
        bool(is_near_in_16),
        sum(slot.stored for slot in recipe.slots if slot.place == operands.IMMEDIATE),
        recipe.has_modrm,
        recipe.width if form.extension == "x87" else 0,
        form.extension == "fma" and not recipe.w,
    )


def _pair_up(recipes: list[Recipe]) -> list[Recipe]:
    """Link a short branch to its near form, and a VEX load to the store that may be shorter."""
    short = [r for r in recipes if r.is_branch and r.slots[0].stored == 1]
    if near := [r for r in recipes if short and r.is_branch and r not in short]:
        short[0].longer = near[0]
        short[0].has_default = True
        return short + [recipe for recipe in recipes if recipe not in short]
    for store in recipes:
        if store.family == request.VEX and store.flags & forms.MIRROR:
            for load in recipes:
                shape = (load.family, load.count, load.length, load.w)
                if shape == (store.family, store.count, store.length, store.w):
                    load.mirror = store if load.slots[0].place == operands.IN_REG else None
    return recipes


@cache
def _spellings(name: str, families: tuple[str, ...], swapped: bool) -> list[Spelling]:
    """`swapped` gives fsub and fdiv the meanings of System V's assembler."""
    spellings = _listed(name, families, swapped) or _derived(name, families)
    for source, listed, written, *notes in _rules().get(name, ()):
        pool = spellings if source == "=" else _spellings(source, families, swapped)
        matched = [old for old in pool if listed in ("*", ",".join(old.written) or "-")]
        new = {old: _respelled(old, written, notes) for old in matched}
        if "instead" in notes:
            spellings = [new.get(old, old) for old in spellings]
        else:
            spellings = spellings + list(new.values())
    return spellings


def _respelled(old: Spelling, written: str, notes: list[str]) -> Spelling:
    listed = old.written if written == "*" else [] if written == "-" else written.split(",")
    return Spelling(old.form, listed, old.notes + notes)


def _listed(name: str, families: tuple[str, ...], swapped: bool) -> list[Spelling]:
    spellings = []
    for extension, line in _index(families).get(name, ()):
        form = Form(extension, line)
        if form.sysv_mnemonic and name != (form.sysv_mnemonic if swapped else form.mnemonic):
            continue
        if not form.flags & forms.ALIAS:
            spellings.append(Spelling(form, [spec.text for spec in form.operands], []))
    return spellings


def _derived(name: str, families: tuple[str, ...]) -> list[Spelling]:
    """Another name of a condition, or a mnemonic that names its immediate."""
    for start, end in _CONDITIONAL:
        if name.startswith(start) and name.endswith(end):
            for synonym in _synonyms().get(name[len(start) : len(name) - len(end)], ()):
                if found := _listed(start + synonym + end, families, False):
                    return found
    if "cmp" in name or "pcom" in name or "pclmul" in name:
        for pattern in _patterns(families):
            start, _, end = pattern.partition("*")
            if name.startswith(start) and name[len(start) :].endswith(end):
                predicate = name[len(start) : len(name) - len(end)]
                if found := _with_predicate(_listed(pattern, families, False), predicate):
                    return found
    return []


def _with_predicate(spellings: list[Spelling], predicate: str) -> list[Spelling]:
    from binutils.arch.x86.predicates import PREDICATES

    if not predicate:
        return spellings
    kind = spellings[0].form.predicates
    numbers = {name: number for number, name in reversed(PREDICATES[kind].items())}
    if kind == "avx":
        numbers |= {name: number for number, name in enumerate(_LONG_PREDICATES.split())}
    if predicate not in numbers:
        return []
    return [Spelling(s.form, s.written[:-1], [f"byte={numbers[predicate]}"]) for s in spellings]


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = [group.split(",") for group in _CONDITIONS.split()]
    return {name: group for group in groups for name in group}


@cache
def _patterns(families: tuple[str, ...]) -> list[str]:
    return [name for name in _index(families) if "*" in name]


@cache
def _index(families: tuple[str, ...]) -> Lines:
    """The unparsed lines of some tables, by each of their mnemonics."""
    index: Lines = {}
    for family in families:
        for extension in opcodes.TABLES[family]:
            for line in table_lines(extension):
                entry = (extension, line)
                index.setdefault(line.split(None, 3)[2].partition("(")[0], []).append(entry)
                if family == "legacy":
                    other = line.partition(" att=")[2] or line.partition(" sysv=")[2]
                    if other:
                        index.setdefault(other.partition(" ")[0], []).append(entry)
    return index


@cache
def _rules() -> dict[str, list[list[str]]]:
    rules: dict[str, list[list[str]]] = {}
    for line in table_lines(os.path.join(os.pardir, "spellings")):
        names, *rule = line.split()
        for name in names.split(","):
            rules.setdefault(name, []).append(rule)
    return rules
