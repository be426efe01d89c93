"""The type that keywords such as `unsigned long` name together."""

from compiler.sema.context import Context
from compiler.sema.types import CType, opaque
from compiler.tokens import Token

# The rank of each combination of keywords, sorted, without any "signed" or "unsigned".
_RANKS = {"char": 1, "short": 2, "int short": 2, "": 3, "int": 3, "long": 4, "int long": 4}
_RANKS |= {"long long": 5, "int long long": 5, "__int128": 6}


def keyword_type(context: Context, keywords: list[str], token: Token) -> CType:
    types = context.types
    signs = [word for word in keywords if word in ("signed", "unsigned")]
    rest = " ".join(sorted(word for word in keywords if word not in signs))
    if "_Complex" in keywords:
        words = [word for word in keywords if word != "_Complex"]
        part = keyword_type(context, words or ["double"], token)
        type = opaque(f"complex {part.name}", part.size * 2, part.alignment)
        type.unsupported = "complex numbers are not supported"
        return type
    if rest in _RANKS and len(signs) < 2:
        if rest == "__int128" and types.word < 8:
            context.error(token, "'__int128' is not supported on this target")
            return types.invalid
        if rest == "char" and not signs:
            return types.char
        return (types.unsigned if "unsigned" in signs else types.signed)[_RANKS[rest] - 1]
    others = {"void": types.void, "_Bool": types.boolean, "float": types.float}
    others.update({"double": types.double, "double long": types.long_double})
    others.update({"__float80": types.long_double, "__float128": types.float128})
    if rest in others and not signs:
        return others[rest]
    if rest == "__auto_type":
        context.error(token, "'__auto_type' requires an initialized data declaration")
    elif len(keywords) == 1:
        context.error(token, f"'{rest}' is not supported")
    else:
        context.error(token, _clash(keywords))
    return types.invalid


def _clash(keywords: list[str]) -> str:
    if keywords.count("long") > 2:
        return "'long long long' is too long"
    modifiers = [word for word in keywords if word in ("long", "short", "signed", "unsigned")]
    if len(keywords) - len(modifiers) > 1:
        return "two or more data types in declaration specifiers"
    for word in modifiers:
        if word != "long" and modifiers.count(word) > 1:
            return f"duplicate '{word}'"
    words = [word for word in keywords if word != "int"]
    return f"both '{' '.join(words[:-1])}' and '{words[-1]}' in declaration specifiers"
