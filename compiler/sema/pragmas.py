"""The pragmas that change layout, symbols or optimisation."""

from compiler.options import VISIBILITIES
from compiler.sema.context import Context
from compiler.sema.optimize import options_in
from compiler.tokens import Token

_PACKINGS = {str(size): size for size in (0, 1, 2, 4, 8, 16)}


def obey(context: Context, token: Token) -> None:
    match token.text.split()[1:]:
        case ["pack", "(", *words, ")"]:
            _pack(context, token, [word for word in words if word != ","])
        case ["weak", name]:
            context.weak_names[name] = ("", token)
        case ["weak", name, "=", target]:
            context.weak_names[name] = (target, token)
        case ["redefine_extname", old, new]:
            context.renamed[old] = new
        case ["GCC", "visibility", "push", "(", kind, ")"] if kind in VISIBILITIES:
            context.visibilities.append(kind)
        case ["GCC", "visibility", "pop"] if context.visibilities:
            context.visibilities.pop()
        case ["GCC", "optimize", *words]:
            text = ",".join(word.strip('"') for word in words)
            context.optimize_options[-1] += "," + ",".join(options_in(context, text, token))
        case ["GCC", "push_options"]:
            context.optimize_options.append(context.optimize_options[-1])
        case ["GCC", "pop_options"] if len(context.optimize_options) > 1:
            context.optimize_options.pop()
        case ["GCC", "reset_options"]:
            context.optimize_options[-1] = ""
        case _:
            context.warn(token, "pragmas", f"malformed '{token.text}' is ignored")


def _pack(context: Context, token: Token, words: list[str]) -> None:
    action = words.pop(0) if words[:1] in (["push"], ["pop"]) else ""
    name = words.pop(0) if action and words and words[0].isidentifier() else ""
    pushed = context.pushed_packs
    if len(words) > (action != "pop") or (words and words[0] not in _PACKINGS):
        cause = "alignment in '#pragma pack' must be a small power of two"
        context.warn(token, "pragmas", cause)
    elif action != "pop":
        if action:
            pushed.append((name, context.pack))
        if words or not action:
            context.pack = _PACKINGS[words[0]] if words else 0
    elif pushed:
        if name and name in dict(pushed):
            while pushed[-1][0] != name:
                pushed.pop()
        context.pack = pushed.pop()[1]
    else:
        cause = "'#pragma pack (pop)' encountered without matching '#pragma pack (push)'"
        context.warn(token, "pragmas", cause)
