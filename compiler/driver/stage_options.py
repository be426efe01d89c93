"""Checking the options that show the stages, before anything is compiled."""

from binutils.cli.command import Console
from binutils.diagnostics import UsageError
from compiler.driver.request import ASSEMBLY, ASSEMBLY_WITH_CPP, FOR_THE_LINKER, SHOW, Request
from compiler.stages import passes
from compiler.stages.printing import check_stage


def check_stage_options(request: Request, console: Console) -> bool:
    """False if the passes have been listed instead."""
    arguments = request.arguments
    if "print-passes" in arguments:
        console.out.line(passes.listing().rstrip())
        return False
    lists = arguments.values("print-after") + arguments.values("print-before")
    try:
        passes.chosen(lists)
    except passes.UnknownPass as error:
        console.fail(f"error: {error}")
        console.report(f"The passes, in order, besides 'all':\n{passes.listing().rstrip()}")
        return False
    for stage in arguments.values("emit"):
        check_stage(stage)
    _check_company(request, bool(lists))
    _check_inputs(request)
    return True


def _check_company(request: Request, has_passes: bool) -> None:
    arguments = request.arguments
    if len(set(arguments.values("emit"))) > 1:
        raise UsageError("'--emit' shows one stage at a time")
    if "print-diff" in arguments and not has_passes:
        raise UsageError("'--print-diff' needs '--print-after' or '--print-before'")
    if "print-function" in arguments and not (has_passes or "emit" in arguments):
        raise UsageError("'--print-function' needs '--emit', '--print-after' or '--print-before'")
    if not request.shows_stages:
        raise UsageError("'--print-headers' needs '--emit', '--print-after' or '--explain'")


def _check_inputs(request: Request) -> None:
    arguments = request.arguments
    sources = [each for each in request.inputs if each.language != FOR_THE_LINKER]
    in_c = [each for each in sources if each.language not in (ASSEMBLY, ASSEMBLY_WITH_CPP)]
    page = arguments.last("explain")
    if page is not None and page.endswith((".c", ".h", ".i")):
        raise UsageError(f"'--explain' takes the page to write first: --explain out.html {page}")
    if request.inputs and request.last_step == SHOW and (not in_c or in_c != sources):
        raise UsageError("only C files have stages to show")
    if len(sources) > 1 and page is not None:
        raise UsageError("'--explain' follows one file; give the others as objects, made with -c")
    if len(sources) > 1 and "emit" in arguments and request.output:
        raise UsageError("cannot use '-o' with '--emit' and several files")
