"""C++ and Rust names, spelled as GNU's `-C` spells them."""


def demangle_name(name: str, style: str = "auto") -> str:
    """The readable form of a mangled name; any other name as it is."""
    if not name.startswith(("_Z", "_R")):
        return name
    import demangle

    return str(demangle.demangle(name, style="gnu"))


def demangle_names(names: list[str], style: str = "auto") -> list[str]:
    """`demangle_name` for each."""
    return [demangle_name(name, style) for name in names]
