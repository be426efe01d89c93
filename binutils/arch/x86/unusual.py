"""The encoder's rarer decisions: open sizes, written prefixes, masks and special operands."""

from binutils.arch.x86 import forms, operands, registers, request
from binutils.arch.x86.choose import fitting, leaves_size_open, shorter_mirror
from binutils.arch.x86.recipes import Recipe, Slot
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import IN_MEMORY, EncodingError, Mode, Operand, Request

_REPEATS = ("rep", "repe", "repz", "repne", "repnz")
_MAY_GUESS = ("iret", "retf", "sysret")  # Their size, in Intel syntax too.
_HINTS = (0, 0x2E, 0x3E)


def mismatch(recipes: list[Recipe], wanted: Request, mode: Mode) -> EncodingError:
    from binutils.arch.x86.mismatch import explain

    return EncodingError(explain(recipes, wanted, mode))


def reconsider(
    recipes: list[Recipe], place: int, wanted: Request, mode: Mode, warnings: list[str]
) -> Recipe:
    """Choose among all the recipes that fit, of which `place` is the first."""
    fit = []
    while place >= 0:
        fit.append(recipes[place])
        place = fitting(recipes, place + 1, wanted, mode.bits)
    if fit[0].form.mnemonic == "xchg":
        fit = _exchanges(fit, wanted, mode)
    if leaves_size_open(wanted):
        fit = _settle_size(fit, wanted, mode, warnings)
    recipe = _in_direction(fit, wanted)
    if recipe.is_special:
        _check_operands(recipe, wanted, mode, warnings)
    if wanted.prefixes:
        _check_prefixes(recipe, wanted, mode, warnings)
    return recipe


def _exchanges(fit: list[Recipe], wanted: Request, mode: Mode) -> list[Recipe]:
    """In 64-bit mode 90 does nothing, which is right for rax but does not clear eax's top."""
    first, second = (operand.register for operand in wanted.operands)
    if mode.bits < 64 or first != second or fit[0].has_modrm:
        return fit
    if first == registers.QWORD:
        return [recipe for recipe in fit if "noW" in recipe.notes]
    return [recipe for recipe in fit if recipe.has_modrm or first != registers.DWORD]


def _settle_size(
    fit: list[Recipe], wanted: Request, mode: Mode, warnings: list[str]
) -> list[Recipe]:
    first = fit[0]
    if all(recipe.width == first.width for recipe in fit) or first.longer:
        return fit
    if wanted.address and first.address_size:
        return [recipe for recipe in fit if recipe.address_size != mode.bits // 8] or fit
    if (
        wanted.data
        and not wanted.rex & request.REX_W
        and (prefixed := [recipe for recipe in fit if recipe.data_prefix])
    ):
        wanted.data = False
        return prefixed
    if wanted.rex & request.REX_W and (wide := [recipe for recipe in fit if recipe.w]):
        wanted.rex &= ~request.REX_W
        return wide
    if first.has_default or first.is_branch:
        return fit
    if any(operand.broadcast for operand in wanted.operands):
        widest = max(fit, key=lambda recipe: recipe.length)
        warnings.append(f"the broadcast is ambiguous; {8 * widest.length} bits are assumed")
        return [widest]
    remedy = "add PTR and a size" if mode.intel and wanted.operands else "add a size suffix"
    problem = f"the operand size of '{wanted.mnemonic}' is ambiguous; {remedy}"
    if first.width >= 16 or (mode.intel and first.form.mnemonic not in _MAY_GUESS):
        raise EncodingError(problem)
    if "quiet" not in first.notes:
        warnings.append(f"{problem} ({8 * first.width} bits are assumed)")
    largest = max((o.number for o in wanted.operands if o.kinds & request.IMMEDIATE), default=0)
    if mode.bits < 64 or largest < 1 << 31:
        return fit
    if largest >> 32:
        raise EncodingError(problem)
    # With no size given, such a number is not taken for a negative one.
    return [recipe for recipe in fit if all(slot.stored != 1 for slot in recipe.slots)] or fit


def _in_direction(fit: list[Recipe], wanted: Request) -> Recipe:
    """{load} puts the destination in ModRM.reg, {store} in ModRM.rm."""
    first = fit[0]
    if not wanted.direction:
        return first if wanted.long_vex else shorter_mirror(first, wanted)
    loads = wanted.direction == request.LOAD
    if wanted.direction == request.SWAP:
        loads = not _loads(first)
    if first.count < 2 or not first.has_modrm or first.form.extension == "x87":
        return first
    if first.form.extension == "xop" and first.count == 3:
        return first if loads else fit[-1]  # W says which source is in ModRM.rm.
    return next((r for r in fit if r.family == first.family and _loads(r) == loads), first)


def _loads(recipe: Recipe) -> bool:
    return bool(recipe.slots) and recipe.slots[0].place == operands.IN_REG


def _check_operands(recipe: Recipe, wanted: Request, mode: Mode, warnings: list[str]) -> None:
    memory = next((operand for operand in wanted.operands if operand.kinds & IN_MEMORY), None)
    if memory is not None:
        _check_address(recipe, memory, wanted, mode)
    if recipe.flags & forms.DISTINCT:
        given = [wanted.operands[slot.position] for slot in recipe.slots]
        named = [operand.index if operand is memory else operand.register for operand in given]
        if memory is not None and not any(slot.index_bank for slot in recipe.slots):
            named.pop()
        numbers = [register % registers.BANK_SIZE for register in named]
        if recipe.family == request.VEX and len(set(numbers)) < len(numbers):
            problem = f"the registers of '{wanted.mnemonic}' must all differ"
        elif numbers[0] in numbers[1:]:
            problem = f"the destination of '{wanted.mnemonic}' must differ from its sources"
        else:
            return
        if "gather" not in recipe.form.mnemonic:
            raise EncodingError(problem)
        warnings.append(problem)


def _check_address(recipe: Recipe, memory: Operand, wanted: Request, mode: Mode) -> None:
    name = wanted.mnemonic
    needs_sib = recipe.flags & forms.NEEDS_SIB or any(slot.index_bank for slot in recipe.slots)
    if memory.register >= registers.SPECIAL and (needs_sib or recipe.flags & forms.NOT_RELATIVE):
        raise EncodingError(f"'{name}' cannot take an address relative to the instruction pointer")
    size = memory.address_size or (mode.bits // 8 if not wanted.address else 6 - mode.bits // 8)
    if size == 2 and (needs_sib or recipe.flags & forms.WIDE_ADDRESS):
        raise EncodingError(f"'{name}' cannot take a 16-bit address")
    if recipe.flags & forms.WIDE_ADDRESS and mode.bits == 64 and size != 8:
        raise EncodingError(f"'{name}' needs a 64-bit address")


def _check_prefixes(recipe: Recipe, wanted: Request, mode: Mode, warnings: list[str]) -> None:
    name = wanted.mnemonic
    for prefix in wanted.prefixes:
        if not _suits(prefix, recipe, wanted):
            raise EncodingError(f"the prefix '{prefix}' cannot be used with this '{name}'")
    if wanted.data and (recipe.data_prefix or _is_vector(recipe) or recipe.selector == 1):
        raise EncodingError(f"this '{name}' cannot take another operand-size prefix")
    if wanted.address and recipe.flags & forms.WIDE_ADDRESS and mode.bits > 16:
        raise EncodingError(f"'{name}' cannot take an address-size prefix")
    if (wanted.rex or wanted.wants_rex) and recipe.family != request.LEGACY:
        raise EncodingError(f"'{name}' cannot take a REX prefix")
    if wanted.displacement_size > 1:
        _check_displacement(recipe, wanted, mode)
    if recipe.is_branch or recipe.form.operands[:1] == [operands.parse_operand("Ap")]:
        keeps_address = not recipe.longer and recipe.slots[0].stored == 1
        if keeps_address and wanted.data:
            warnings.append(f"an operand-size prefix before '{name}' is left out")
            wanted.data = False
        keeps_segment = wanted.segment in (_HINTS if recipe.slots[0].stored == 1 else (0,))
        if (wanted.address and not keeps_address) or not keeps_segment:
            warnings.append(f"a prefix means nothing before '{name}' and is left out")
            wanted.address = wanted.address and keeps_address
            wanted.segment *= keeps_segment


def _is_vector(recipe: Recipe) -> bool:
    if recipe.family != request.LEGACY:
        return True
    banks = sum(map(request.kind_of, (registers.XMM, registers.MMX, registers.BOUND)))
    return any(slot.kinds & banks for slot in recipe.slots)


def _suits(prefix: str, recipe: Recipe, wanted: Request) -> bool:
    flags = recipe.flags
    written = [wanted.operands[slot.position] for slot in recipe.slots]
    writes_memory = any(o.kinds & IN_MEMORY for o in written[: 2 if flags & forms.LOCKED else 1])
    if prefix == "lock":
        return bool(flags & (forms.LOCK | forms.LOCKED)) and writes_memory
    if prefix in _REPEATS:
        if recipe.selector and wanted.repeat != 0xF3:
            return False
        return bool(flags & forms.REP) or "rep" in recipe.notes
    if prefix == "bnd":
        return bool(flags & forms.BND)
    if prefix == "notrack":
        return bool(flags & forms.NOTRACK)
    if prefix in ("xacquire", "xrelease"):
        if prefix == "xrelease" and flags & forms.RELEASE:
            return writes_memory
        locked = flags & forms.LOCKED or wanted.lock
        return bool(locked) and writes_memory and not flags & forms.NO_ELISION
    return True


def _check_displacement(recipe: Recipe, wanted: Request, mode: Mode) -> None:
    memory = next((operand for operand in wanted.operands if operand.kinds & IN_MEMORY), None)
    if memory is None or any(slot.place == operands.STRING for slot in recipe.slots):
        return
    is_short = (mode.bits == 16) != (wanted.address and not recipe.is_branch and mode.bits < 64)
    if memory.address_size:
        is_short = memory.address_size == 2
    if is_short != (wanted.displacement_size == 2):
        raise EncodingError(f"{{disp{8 * wanted.displacement_size}}} does not suit the address")


def string_segment(operand: Operand, slot: Slot, warnings: list[str]) -> int:
    """Check an operand of a string instruction, and return the segment that needs no prefix."""
    is_usual = operand.register % registers.BANK_SIZE == slot.constant
    if not is_usual or operand.index != NO_REGISTER or operand.number or operand.unknown:
        name = registers.NAMES[registers.WORD + slot.constant]
        warnings.append(f"this instruction takes its address from {name}, whatever is written")
    if slot.constant != 7:
        return registers.DS
    if operand.segment not in (NO_REGISTER, registers.ES):
        raise EncodingError("the segment of the operand at di is always es")
    return registers.ES


def mask_bits(recipe: Recipe, wanted: Request) -> int:
    """The mask and the zeroing bit, as the last byte of an EVEX prefix holds them."""
    name = wanted.mnemonic
    destination = wanted.operands[recipe.slots[0].position]
    if any(o.mask or o.zeroing for o in wanted.operands if o is not destination):
        raise EncodingError("only the destination can have a mask")
    is_gather = any(slot.index_bank for slot in recipe.slots)
    if not destination.mask:
        if is_gather or destination.zeroing:
            raise EncodingError(f"{'{z}' if destination.zeroing else repr(name)} needs a mask")
        return 0
    if recipe.flags & forms.NO_MASK:
        raise EncodingError(f"'{name}' cannot be masked")
    if not destination.zeroing:
        return destination.mask
    if is_gather or destination.kinds & (IN_MEMORY | request.kind_of(registers.MASK)):
        raise EncodingError(f"this '{name}' cannot take {{z}}")
    return destination.mask | 0x80


def check_rounding(recipe: Recipe, wanted: Request, mode: Mode) -> None:
    name = wanted.mnemonic
    flags = recipe.flags
    rounds = flags & forms.ROUNDING or (flags & forms.EXACT and recipe.w)
    if not (flags & forms.SAE if wanted.rounding == request.ONLY_SAE else rounds):
        other = "only {sae}" if flags & forms.SAE else "a rounding mode" if rounds else "neither"
        raise EncodingError(f"of a rounding mode and {{sae}}, '{name}' takes {other}")
    is_packed = any(spec.size <= operands.VECTOR_SIZE for spec in recipe.form.operands)
    if any(o.kinds & IN_MEMORY for o in wanted.operands) or (is_packed and recipe.length < 64):
        raise EncodingError("rounding and {sae} need scalar or 512-bit operands, all in registers")
    last = wanted.operands[recipe.slots[-1].position]
    has_immediate = bool(last.kinds & request.IMMEDIATE)
    is_general = not has_immediate and last.register < registers.XMM
    position = wanted.rounding_position
    after = recipe.count - position if mode.intel else position
    if after != (has_immediate or is_general) and not (mode.intel and is_general and not after):
        raise EncodingError("the rounding mode or {sae} is in the wrong place among the operands")
