"""What the attribute `optimize` and `#pragma GCC optimize` change for one function."""

from compiler.sema.context import Context
from compiler.sema.tree import Function
from compiler.tokens import Token

# To ignore these would give wrong code. Those that only tune the code are ignored.
_REFUSED = """non-call-exceptions pack-struct rounding-math short-enums signaling-nans
    single-precision-constant trapv"""


def options_in(context: Context, text: str, token: Token) -> list[str]:
    """Without any `-f`, and without those that are refused here."""
    words = [word.strip().removeprefix("-f").lstrip("-") for word in text.split(",")]
    refused = [word for word in words if word.partition("=")[0] in _REFUSED.split()]
    for word in refused:
        context.error(token, f"option '-f{word}' is not supported")
    return [word for word in words if word not in refused]


def apply_options(context: Context, function: Function) -> None:
    entity = function.entity
    own = entity.traits.texts.get("optimize", "") if entity.traits is not None else ""
    options = function.options = context.options.copy()
    level = ""
    for word in options_in(context, f"{context.optimize_options[-1]},{own}", entity.token):
        name, is_on = word.removeprefix("no-"), not word.startswith("no-")
        if word.startswith("O") or word.isdecimal():
            level = word
        elif name == "strict-aliasing":
            options.strict_aliasing = is_on
        elif name in ("wrapv", "strict-overflow"):
            options.signed_overflow_wraps = is_on == (name == "wrapv")
        elif word == "no-stack-protector":
            function.attributes.add("no_stack_protector")
    if level in ("O0", "0") and not entity.has("always_inline"):
        function.attributes |= {"unoptimised", "noipa"}
