"""The answers to `__has_attribute` and `__has_builtin`."""

_PARSED_BUILTINS = ("va_arg", "offsetof", "types_compatible_p")


def supports(kind: str, name: str) -> bool:
    if kind == "attribute":
        from compiler.sema.attributes import HARMLESS, HONOURED

        return any(name.strip("_") in names for names in (HARMLESS, HONOURED))
    if name == "__builtin_expect":  # glibc asks in every unit, and most need no built-ins loaded.
        return kind == "builtin"
    from compiler.sema.builtins import expander
    from compiler.sema.library import is_standard_function

    stem = name.removeprefix("__builtin_")
    is_special = name.startswith("__") and (stem in _PARSED_BUILTINS or expander(stem) is not None)
    return kind == "builtin" and (is_special or is_standard_function(stem))
