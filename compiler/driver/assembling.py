"""Running the assembler in this process, from its own command line."""

from binutils.cli.options import parse
from binutils.diagnostics import BinutilsError, UsageError
from compiler.driver.request import Request
from compiler.target import I386, RV32


def assemble(
    request: Request, text: str, name: str, is_written: bool, frees: bool = False
) -> tuple[bytes, list[str]]:
    """The object and the warnings, or `AssemblyError`. `is_written`: it is not the compiler's.

    `frees`: the process goes on, so it is worth the time to free the assembler's memory.
    """
    from binutils.asm import pipeline
    from binutils.cli.flags.assembler import OPTIONS, interpret

    try:
        arguments = parse(OPTIONS, _assembler_words(request, is_written))
    except UsageError as error:
        raise BinutilsError(f"for the assembler: {error}; see 'pyas --help'") from error
    options = interpret(arguments, "pyas")
    sources = [(name if is_written else f"{name} (as assembly)", text)]
    if frees:
        data, warnings = pipeline.assemble_once(options, sources)
    else:
        asm = pipeline.prepare(options)
        data, warnings = b"".join(pipeline.assemble(asm, sources)), asm.messages
    return data, list(map(str, warnings))


def _assembler_words(request: Request, is_written: bool) -> list[str]:
    target, options = request.target, request.options
    words = ["--32" if target.name == I386 else "--64"]
    if target.name == RV32:
        words = [f"-march={target.isa}", f"-mabi={target.abi}", *["-fpic"] * bool(options.pic)]
        words += [f"-m{name}" for name in request.arguments.values("m") if name.endswith("relax")]
    words += [f"-I{folder}" for folder in options.include_folders]
    words += ["--gdwarf-5"] * (options.debug and is_written) + ["-W"] * options.silent
    if is_written:
        words += [f"--debug-prefix-map={old}={new}" for old, new in options.debug_prefix_map]
    for name, value in request.arguments.given:
        if name in ("Wa", "Xassembler"):
            words += value.split(",") if name == "Wa" else [value]
    return words
