"""GNU attributes: which are honoured, which change nothing, and which must be refused."""

# ruff: noqa: SIM905 (a list of words reads best as text)

from typing import Final

from compiler.options import BRANCHES, VISIBILITIES
from compiler.parse import syntax
from compiler.sema import tree
from compiler.sema.constants import integer_constant
from compiler.sema.context import Context
from compiler.sema.literals import plain_text
from compiler.sema.tree import Entity, Traits
from compiler.sema.types import FLOAT, FUNCTION, INTEGER, INVALID, POINTER, RECORD, CType, opaque
from compiler.target import I386, RV32, X86_64
from compiler.tokens import Token

NO_PRIORITY: Final = 65536
_LARGEST_ALIGNMENT: Final = 1 << 28

HARMLESS: Final = frozenset(
    """access alloc_align artificial assume_aligned cdecl cf_check designated_init
    error externally_visible fallthrough format_arg gcc_struct hot leaf
    no_address_safety_analysis no_icf no_instrument_function no_profile_instrument_function
    no_reorder no_sanitize no_sanitize_address no_sanitize_coverage no_sanitize_thread
    no_sanitize_undefined no_split_stack no_stack_limit nocf_check noclone
    nonnull nonstring noplt nothrow returns_nonnull sentinel simd
    sysv_abi target target_clones warn_if_not_aligned warn_unused warning""".split()
)
_FLAGS: Final = frozenset(
    """always_inline cold common const flatten gnu_inline malloc may_alias nocommon noinline noipa
    noreturn packed pure retain returns_twice transparent_union unused used warn_unused_result
    weak indirect_return no_stack_protector stack_protect uninitialized""".split()
)
_NEEDING_TEXT: Final = ("alias", "section", "visibility", "tls_model")
_WITH_TEXT: Final = (*_NEEDING_TEXT, "deprecated", "unavailable", "weakref")
_WITH_NUMBER: Final = ("aligned", "constructor", "destructor", "vector_size", "regparm")
_I386_CONVENTIONS: Final = ("regparm", "stdcall", "fastcall", "thiscall", "sseregparm")
_REFUSED: Final = frozenset(
    """copy ifunc interrupt ms_abi ms_struct naked no_caller_saved_registers noinit persistent
    scalar_storage_order symver""".split()
)
_OTHERS: Final = ("cleanup", "mode", "format", "optimize", "alloc_size")
HONOURED: Final = _FLAGS | {*_WITH_TEXT, *_WITH_NUMBER[:3], *_OTHERS}
_OF_DECLARATIONS: Final = (HONOURED | {"naked"}) - frozenset(
    """aligned alloc_size deprecated format indirect_return may_alias mode packed transparent_union
    unavailable unused warn_unused_result""".split()
)
_INTEGER_MODES: Final = {"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "TI": 16}


def read(
    context: Context, attributes: list[syntax.Attribute], traits: Traits | None = None
) -> Traits | None:
    """Add them to `traits`, which is made if it is None and they say anything."""
    for attribute in attributes:
        if attribute.name not in HARMLESS:
            traits = traits or Traits()
            _read_one(context, attribute, traits)
        elif attribute.name == "nocf_check" and context.options.control_protection & BRANCHES:
            traits = traits or Traits()
            traits.texts["refused"] = "attribute 'nocf_check' is not supported with -fcf-protection"
    return traits


def _read_one(context: Context, attribute: syntax.Attribute, traits: Traits) -> None:
    name, token, arguments = attribute.name, attribute.token, attribute.arguments
    first = arguments[0] if arguments else None
    word = first.token.text.strip("_") if isinstance(first, syntax.Name) else ""
    if name == "malloc" and first is not None:  # This form only names what frees the result.
        return
    if name in _FLAGS and first is not None:
        context.error(token, f"wrong number of arguments specified for '{name}' attribute")
    elif name in _WITH_TEXT:
        _read_text(context, attribute, traits)
    elif name in _WITH_NUMBER:
        _read_number(context, attribute, traits)
    elif name == "optimize":
        texts = [each for each in arguments if isinstance(each, syntax.StringLiteral)]
        words = [plain_text(context, each) for each in texts]
        traits.texts[name] = ",".join(words or [each.token.text for each in arguments])
    elif name == "alloc_size":
        for key, argument in zip(("size", "count"), arguments, strict=False):
            traits.numbers[key] = integer_constant(context, argument, "argument position") or 0
    elif name == "mode":
        traits.texts[name] = word
    elif name == "cleanup":
        traits.cleanup = context.names.get(first.token.text) if first is not None else None
        if traits.cleanup is None or traits.cleanup.kind != tree.FUNCTION:
            context.error(token, "cleanup argument not a function")
            traits.cleanup = None
    elif name == "format" and len(arguments) == 3:
        traits.texts[name] = word.removeprefix("gnu_")
        traits.numbers[name] = integer_constant(context, arguments[1], "format position") or 0
        traits.numbers["checked"] = integer_constant(context, arguments[2], "format position") or 0
    elif name in ("interrupt", "naked") and context.options.target.name == RV32:
        mode = plain_text(context, first) if isinstance(first, syntax.StringLiteral) else ""
        if mode in ("user", "supervisor", "machine"):
            traits.flags.add(mode)
        elif first is not None:
            context.error(token, f"invalid argument to '{name}' attribute")
    elif name in _REFUSED or (name in _I386_CONVENTIONS and context.options.target.name == I386):
        traits.texts["refused"] = f"attribute '{name}' is not supported"
    elif name == "force_align_arg_pointer" and context.options.target.name != RV32:
        traits.flags.add("realigns")
    elif name not in _FLAGS:
        context.warn(token, "attributes", f"'{name}' attribute directive ignored")
    traits.flags.add(name)


def _read_text(context: Context, attribute: syntax.Attribute, traits: Traits) -> None:
    name = attribute.name
    first = attribute.arguments[0] if attribute.arguments else None
    if isinstance(first, syntax.StringLiteral):
        text = traits.texts["alias" if name == "weakref" else name] = plain_text(context, first)
        if name == "visibility" and text not in VISIBILITIES:
            cause = "must be one of 'default', 'hidden', 'protected', or 'internal'"
            context.error(first.token, f"attribute 'visibility' argument {cause}")
    elif first is not None or name in _NEEDING_TEXT:
        context.error(attribute.token, f"'{name}' attribute argument not a string constant")


def _read_number(context: Context, attribute: syntax.Attribute, traits: Traits) -> None:
    name, token = attribute.name, attribute.token
    number: int | None = 16 if name == "aligned" else NO_PRIORITY
    if attribute.arguments:
        what = "requested alignment" if name == "aligned" else f"'{name}' attribute argument"
        number = integer_constant(context, attribute.arguments[0], what)
    if number is None:
        return
    if name == "aligned":
        number = max(checked_alignment(context, number, token), traits.numbers.get(name, 0))
    elif name == "regparm":
        number *= context.options.target.name == I386
    elif name != "vector_size" and attribute.arguments and not 0 <= number < NO_PRIORITY:
        context.error(token, f"{name} priorities must be integers from 0 to 65535 inclusive")
    traits.numbers[name] = number


def checked_alignment(context: Context, number: int, token: Token) -> int:
    if number < 0 or number & number - 1:
        context.error(token, f"requested alignment '{number}' is not a positive power of 2")
    elif number > _LARGEST_ALIGNMENT:
        context.error(token, f"requested alignment '{number}' exceeds maximum {_LARGEST_ALIGNMENT}")
    else:
        return number
    return 0


def alignment_in(traits: Traits | None) -> int:
    return 0 if traits is None else traits.numbers.get("aligned", 0)


def merge(entity: Entity, traits: Traits | None) -> None:
    if traits is None:
        return
    if entity.traits is None:
        entity.traits = traits
        return
    entity.traits.flags |= traits.flags
    entity.traits.texts.update(traits.texts)
    entity.traits.numbers.update(traits.numbers)


def retyped(context: Context, type: CType, traits: Traits | None, token: Token) -> CType:
    """The declared type, as the attributes of its declaration change it."""
    if traits is None or type.kind == INVALID:
        return type
    if "mode" in traits.texts:
        type = _in_mode(context, type, traits.texts["mode"], token).qualified(type.qualifiers)
    if "vector_size" in traits.numbers and type.kind != FUNCTION:
        size = max(traits.numbers["vector_size"], 1)
        type = opaque("vector", size, min(size & -size, 16))
        type.unsupported = "attribute 'vector_size' is not supported"
    if "noreturn" in traits.flags and type.kind == POINTER and type.base.kind == FUNCTION:
        target = type.base.copy()
        target.never_returns = True
        type = context.types.pointer_to(target).qualified(type.qualifiers)
    if traits.numbers.get("regparm"):
        type = _with_registers(context, type, traits.numbers["regparm"], token)
    refusal = traits.texts.get("refused", "attribute 'vector_size' is not supported")
    if "refused" in traits.texts or ("vector_size" in traits.numbers and type.kind == FUNCTION):
        type = _refused(context, type, refusal, token)
    return type


def _with_registers(context: Context, type: CType, count: int, token: Token) -> CType:
    if type.kind == POINTER and type.base.kind == FUNCTION:
        target = _with_registers(context, type.base, count, token)
        return context.types.pointer_to(target).qualified(type.qualifiers)
    is_large = any(each.kind == RECORD or each.size > 12 for each in [type.base, *type.parameters])
    if not type.has_prototype or is_large or not 0 < count <= 3:
        cause = "attribute 'regparm' is supported only up to 3, on a prototype with scalar types"
        return _refused(context, type, cause, token)
    type = type.copy()
    type.register_count = 0 if type.is_variadic else count
    return type


def _refused(context: Context, type: CType, refusal: str, token: Token) -> CType:
    if type.kind == POINTER and type.base.kind == FUNCTION:
        target = _refused(context, type.base, refusal, token)
        return context.types.pointer_to(target).qualified(type.qualifiers)
    if type.kind != FUNCTION or "ifunc" in refusal:
        context.error(token, refusal)
        return type
    type = type.copy()
    type.unsupported = refusal
    return type


def for_typedef(type: CType, traits: Traits | None) -> CType:
    """Here, as in a type name, these attributes belong to the type."""
    if traits is None or type.kind == INVALID:
        return type
    if alignment_in(traits):
        type = type.aligned(alignment_in(traits))
    if "may_alias" in traits.flags or "unused" in traits.flags:
        type = type.copy()
        type.may_alias = type.may_alias or "may_alias" in traits.flags
        type.may_go_unused = "unused" in traits.flags
    if "transparent_union" in traits.flags and type.tag is not None:
        type.tag.is_transparent = type.is_union()
    return type


def divide(
    declarator: syntax.Declarator, pointer: syntax.PointerTo
) -> tuple[list[syntax.Attribute], list[syntax.Attribute]]:
    """Of those after a `*`: the pointer type's own, and those of the whole declaration."""
    steps = [None, *declarator.derivations, None]
    place = steps.index(pointer)
    if isinstance(steps[place + 1], syntax.PointerTo):
        return pointer.attributes, []
    names = ["aligned", "may_alias", "packed"]
    if isinstance(steps[place - 1], syntax.FunctionReturning):
        names += [*_I386_CONVENTIONS, "ms_abi"]
    own = [each for each in pointer.attributes if each.name in names]
    return own, [each for each in pointer.attributes if each not in own]


def for_part(context: Context, type: CType, written: list[syntax.Attribute]) -> CType:
    """Those within a declarator that are of the type so far, and not of what is declared."""
    for each in written:
        if each.name in _OF_DECLARATIONS:
            cause = f"'{each.name}' attribute does not apply to types"
            context.warn(each.token, "attributes", cause)
        else:
            traits = read(context, [each])
            type = for_typedef(retyped(context, type, traits, each.token), traits)
    return type


def _in_mode(context: Context, type: CType, mode: str, token: Token) -> CType:
    types, target = context.types, context.options.target
    size = types.word if mode in ("word", "pointer", "unwind_word") else _INTEGER_MODES.get(mode, 0)
    if type.kind == INTEGER and size and (size < 16 or target.name == X86_64):
        return types.integer_of_size(size, type.is_signed)
    if type.kind == POINTER and size == types.word:
        return type
    if type.kind == FLOAT and mode in ("SF", "DF"):
        return types.float if mode == "SF" else types.double
    if type.kind == FLOAT and mode in ("XF", "TF"):
        is_native = (mode == "XF") == target.is_long_double_x87
        return types.long_double if is_native else types.float128
    if not type.unsupported:
        context.error(token, f"machine mode '{mode}' is not supported for this type")
    return type


def warn_if_deprecated(context: Context, entity: Entity, token: Token) -> None:
    traits = entity.traits
    if traits is None:
        return
    for state in ("deprecated", "unavailable"):
        if state in traits.flags:
            reason = f": {traits.texts[state]}" if traits.texts.get(state) else ""
            cause = f"'{entity.name}' is {state}{reason}"
            if state == "unavailable":
                context.error(token, cause)
            else:
                context.reporter.warn(token, "deprecated-declarations", cause)
            context.reporter.note(entity.token, "declared here")
