"""pycc, the C compiler. `pipeline.py` names its stages in order; docs/api.md shows the API."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from compiler.api import (
        compile_c,
        compile_to_assembly,
        explain_c,
        preprocess_c,
        show_passes,
        show_stage,
    )
    from compiler.diagnostics import CompileError, Message

__all__ = [
    "CompileError",
    "Message",
    "compile_c",
    "compile_to_assembly",
    "explain_c",
    "preprocess_c",
    "show_passes",
    "show_stage",
]


def __getattr__(name: str) -> object:
    """The stages are imported only when they are used."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'compiler' has no attribute '{name}'")
    return getattr(
        import_module("compiler.diagnostics" if name[0].isupper() else "compiler.api"), name
    )
