"""The end of a unit: what the object file must hold, and under which names and bindings."""

from typing import Final

from compiler.ir import model
from compiler.sema import tree
from compiler.sema.context import Context
from compiler.sema.declarations import require_size
from compiler.sema.initialisers import is_read_only
from compiler.sema.redeclarations import is_inline_only
from compiler.sema.tree import Entity, Function, Traits, Unit
from compiler.sema.types import ARRAY, INVALID, RECORD, VOID, array_of
from compiler.sema.usage import may_go_unused
from compiler.target import X86_64

_RETURNING_TWICE: Final = ("setjmp", "sigsetjmp", "savectx", "vfork", "getcontext")
# The places of the arguments whose product is the size of the block.
_ALLOCATORS: Final = {"malloc": [1], "calloc": [1, 2], "realloc": [2], "reallocarray": [2, 3]}
_ALLOCATORS.update(aligned_alloc=[2], memalign=[2], valloc=[1])
_NO_TRAITS: Final = Traits()


def finish_unit(context: Context) -> Unit:
    _apply_pragmas(context)
    for entity in context.entities:
        _complete(context, entity)
    _find_alias_targets(context)
    _mark_reached(context)
    _warn_of_unused(context)
    functions: list[Function] = []
    by_name: dict[str, model.Symbol] = {}
    for entity in context.entities:
        if entity.is_reached:
            symbol = _settle(context, entity)
            if symbol.is_defined or symbol.name not in by_name:
                is_taken = symbol.name in by_name and by_name[symbol.name].is_defined
                if is_taken and not context.reporter.error_count:
                    context.error(entity.token, f"symbol '{symbol.name}' is already defined")
                by_name[symbol.name] = symbol
            if entity.definition is not None:
                functions.append(entity.definition)
            elif entity.datum is not None:
                context.module.data.append(entity.datum)
    context.module.symbols += by_name.values()
    functions.sort(key=lambda function: function.entity.number)
    unit = Unit(context.module, functions)
    unit.names = list(context.names.values())
    return unit


def _apply_pragmas(context: Context) -> None:
    for name, (target, token) in context.weak_names.items():
        entity = context.linked.get(name)
        if entity is None and target:  # If that is not declared, the alias is reported later.
            unknown = Entity(tree.STATIC, target, context.types.int, token)
            original = context.linked.get(target, unknown)
            entity = context.linked[name] = Entity(original.kind, name, original.type, token)
            entity.is_external = True
        if entity is not None:
            entity.traits = entity.traits or Traits()
            entity.traits.flags.add("weak")
            if target:
                entity.traits.texts["alias"] = target
                context.symbol_of(entity)


def _complete(context: Context, entity: Entity) -> None:
    """Give it its final name, and the definition that it will have, if any."""
    symbol, traits = context.symbol_of(entity), entity.traits or _NO_TRAITS
    if entity.is_external:
        symbol.name = context.renamed.get(entity.name, symbol.name)
    symbol.name = traits.texts.get("asm", symbol.name).removeprefix("*")
    if "weak" in traits.flags and not entity.is_external:
        context.error(entity.token, f"weak declaration of '{entity.name}' must be public")
    if "alias" in traits.texts:
        if entity.is_defined:
            context.error(entity.token, f"'{entity.name}' defined both normally and as an alias")
    elif entity.is_tentative and not entity.is_defined:
        if entity.type.kind == ARRAY and entity.type.length < 0:
            context.warn(entity.token, "", f"array '{entity.name}' assumed to have one element")
            entity.type = array_of(entity.type.base, 1)
        require_size(context, entity)
        entity.datum = model.Datum(symbol, entity.type.size)
        entity.datum.is_constant = is_read_only(entity.type)
    elif entity.definition is not None and is_inline_only(context, entity):
        if _stands_in(context, entity):
            symbol.name, entity.is_external = f"{entity.name}.inline", False
        else:
            entity.definition = entity.uses = None


def _stands_in(context: Context, entity: Entity) -> bool:
    """Where GCC would inline every call, no other unit need define it; so keep a private copy."""
    if entity.has("always_inline"):
        return True
    is_only_called = not entity.is_addressed and entity not in (entity.uses or [])
    return is_only_called and context.options.optimisation != "0"


def _find_alias_targets(context: Context) -> None:
    aliases = [each for each in context.entities if each.traits and "alias" in each.traits.texts]
    if not aliases:
        return
    owners = [each for each in context.entities if each.definition or each.datum]
    defined = {context.symbol_of(each).name: each for each in aliases + owners}
    for entity in aliases:
        symbol, name = context.symbol_of(entity), (entity.traits or _NO_TRAITS).texts["alias"]
        target = defined.get(name)
        if target is not None and _leads_to(target.symbol, symbol):
            context.error(entity.token, f"'{entity.name}' is part of an alias cycle")
        elif target is not None:
            symbol.alias_of, entity.uses = target.symbol, [target]
            target.is_used = True
        elif entity.has("weakref"):
            symbol.name, entity.is_external = name, True
        else:
            context.error(entity.token, f"'{entity.name}' aliased to undefined symbol '{name}'")


def _leads_to(alias: model.Symbol | None, symbol: model.Symbol) -> bool:
    while alias is not None and alias is not symbol:
        alias = alias.alias_of
    return alias is symbol


def _is_kept(entity: Entity) -> bool:
    traits = entity.traits
    return traits is not None and not traits.flags.isdisjoint(("used", "constructor", "destructor"))


def _warn_of_unused(context: Context) -> None:
    for name, entity in context.linked.items():
        if entity.is_external or entity.type.kind == INVALID or _is_kept(entity):
            continue
        token, is_function = entity.token, entity.kind == tree.FUNCTION
        is_defined = entity.is_defined or entity.is_tentative or entity.has("alias")
        if entity.is_used:
            if not is_defined and not entity.has("weakref") and entity.is_reached:
                context.tolerate(token, "", f"'{name}' used but never defined")
        elif may_go_unused(entity) or entity.is_inline or entity.has("weakref"):
            continue
        elif not is_defined:
            context.warn(token, "unused-function", f"'{name}' declared 'static' but never defined")
        elif is_function:
            context.warn(token, "unused-function", f"'{name}' defined but not used")
        elif not is_read_only(entity.type):
            if not entity.type.is_volatile():
                context.warn(token, "unused-variable", f"'{name}' defined but not used")
        elif token.site().source.stretch_at(token.site().offset).includer is None:
            context.warn(token, "unused-const-variable", f"'{name}' defined but not used")


def _mark_reached(context: Context) -> None:
    keeps_statics = context.options.optimisation == "0"
    waiting: list[Entity] = []
    for entity in context.entities:
        is_alias = context.symbol_of(entity).alias_of is not None
        if entity.definition is not None or entity.datum is not None or is_alias:
            is_static = context.linked.get(entity.name) is entity and not entity.is_inline
            if entity.is_external or _is_kept(entity) or (is_static and keeps_statics):
                context.symbol_of(entity).is_kept = not entity.is_external
                waiting.append(entity)
    while waiting:
        entity = waiting.pop()
        if not entity.is_reached:
            entity.is_reached = True
            if entity.uses is not None:
                waiting += entity.uses


def _settle(context: Context, entity: Entity) -> model.Symbol:
    symbol, traits = context.symbol_of(entity), entity.traits or _NO_TRAITS
    flags, type = traits.flags, entity.type
    has_body = entity.definition is not None or entity.datum is not None
    symbol.is_defined = has_body or symbol.alias_of is not None
    symbol.is_thread_local = entity.is_thread_local
    symbol.thread_model = traits.texts.get("tls_model", context.options.thread_model)
    symbol.size = type.size if type.kind == ARRAY else 0
    symbol.section = traits.texts.get("section", "")
    symbol.alignment = entity.alignment or type.alignment
    symbol.is_kept = symbol.is_kept or "used" in flags
    symbol.never_returns = "noreturn" in flags
    if entity.is_external or not symbol.is_defined:
        symbol.binding = _binding(context, entity, traits)
        default = context.options.visibility if symbol.is_defined else "default"
        default = traits.texts.get("pragma visibility", default)
        symbol.visibility = traits.texts.get("visibility", default)
    if entity.kind == tree.FUNCTION:
        is_known = entity.is_external and entity.name.lstrip("_") in _RETURNING_TWICE
        is_tracked = "indirect_return" in flags and context.options.control_protection != 0
        symbol.returns_twice = is_known or is_tracked or "returns_twice" in flags
        is_built_in = context.options.builtins or context.library.get(entity.name) is entity
        symbol.is_standard = is_built_in and not symbol.is_defined and "weak" not in flags
        symbol.is_cold = "cold" in flags
        places = [traits.numbers.get(key, 0) for key in ("size", "count")]
        standard = _ALLOCATORS.get(entity.name, []) if symbol.is_standard else []
        symbol.size_arguments = [each for each in places if each > 0] or standard
        if type.base.kind not in (VOID, RECORD) and not symbol.never_returns:
            symbol.writes_memory = "const" not in flags and "pure" not in flags
            is_fixed = type.has_prototype and not type.is_variadic
            takes_scalars = is_fixed and all(each.kind != RECORD for each in type.parameters)
            symbol.reads_memory = "const" not in flags or not takes_scalars
        if has_body and "constructor" in traits.numbers:
            context.module.constructors.append((traits.numbers["constructor"], symbol))
        if has_body and "destructor" in traits.numbers:
            context.module.destructors.append((traits.numbers["destructor"], symbol))
    elif entity.datum is not None and not entity.name.startswith(".L"):
        place = entity.token.place() if context.options.debug else None
        entity.datum.position = place and model.Position(place.path, place.line)
        is_large_array = type.kind == ARRAY and type.size >= 16 and not entity.alignment
        if is_large_array and context.options.target.name == X86_64 and not symbol.section:
            symbol.alignment = max(symbol.alignment, 16)  # As the psABI promises other units.
    return symbol


def _binding(context: Context, entity: Entity, traits: Traits) -> int:
    if "weak" in traits.flags or "weakref" in traits.flags:
        return model.WEAK
    wants_common = (context.options.common or entity.has("common")) and not entity.has("nocommon")
    is_plain = not entity.is_thread_local and "section" not in traits.texts
    is_tentative = entity.datum is not None and not entity.is_defined
    return model.COMMON if wants_common and is_plain and is_tentative else model.GLOBAL
