"""The text of --emit, --print-before and --print-after."""

from binutils.diagnostics import UsageError
from binutils.text import escape
from compiler.ir.model import Function
from compiler.stages import graphs, passes
from compiler.stages.changes import difference
from compiler.stages.journey import Journey, Step
from compiler.stages.outline import tree_rows
from compiler.stages.rows import Row, as_text
from compiler.stages.words import token_rows

STAGES = ("tokens", "ast", "typed-ast", "ir", "ast-dot", "typed-ast-dot", "cfg-dot")


def check_stage(stage: str) -> None:
    if stage not in STAGES:
        raise UsageError(f"there is no stage '{stage}'; the stages are {', '.join(STAGES)}")


def stage_text(journey: Journey, stage: str) -> str:
    check_stage(stage)
    own = journey.own
    if stage == "tokens":
        if journey.focus.functions:
            raise UsageError("tokens belong to no function yet, so none can be picked")
        journey.reporter.stop_on_errors()
        tokens = journey.tokens[:-1] if journey.focus.with_headers else own.tokens
        return as_text(token_rows(tokens, own, journey.options), "")
    if "ast" in stage:
        twigs = journey.typed_twigs() if "typed" in stage else journey.syntax_twigs()
        is_graph = stage.endswith("-dot")
        return graphs.tree_graph(twigs, own) if is_graph else as_text(tree_rows(twigs, own), "")
    journey.optimise()
    journey.renumber()
    _report_missing(journey, journey.functions())
    if stage == "ir":
        return as_text(journey.ir_rows())
    return graphs.flow_graph(list(map(journey.listing, journey.functions())))


def _report_missing(journey: Journey, shown: list[Function]) -> None:
    names = set(map(journey.source_name, shown))
    for entity in journey.unit.names:
        if entity.name in journey.focus.functions and entity.name not in names:
            cause = f"'{entity.name}' has no code of its own: it is unused, or inlined everywhere"
            journey.reporter.inform(entity.token, cause)


class PassPrinter:
    """`before` and `after` name passes. Under `all`, one that changed nothing is left out."""

    def __init__(self, before: list[str], after: list[str], as_difference: bool) -> None:
        self._before = passes.chosen(before)
        self._after = passes.chosen(after)
        self._as_difference = as_difference
        self._levels = passes.levels()
        self._texts: dict[Function, list[str]] = {}

    def text(self, journey: Journey) -> str:
        level, names = journey.options.optimisation, dict.fromkeys(self._before + self._after)
        idle = [name for name in names if level not in self._levels.get(name, level)]
        texts = [
            f"; {name} does not run at -O{level}, only at "
            f"{passes.spelled_levels(self._levels[name])}\n"
            for name in idle
        ]
        self._texts = {function: [] for function in journey.functions()}
        _report_missing(journey, journey.functions())
        if len(idle) < len(names):
            journey.on_step = lambda step: self._note(step, journey.source_name(step.function))
            journey.unwatched = set(self._levels) - passes.with_forerunners(names, level)
            journey.optimise()
            if any(name == "all" or name in passes.BACK_END for name in names):
                journey.write_assembly()
            for function, parts in self._texts.items():
                texts += parts or [self._silence(journey, function)]
        return "\n".join(texts)

    def _silence(self, journey: Journey, function: Function) -> str:
        name = escape(journey.source_name(function))
        if function in journey.module.functions:
            return f"; {name}: the passes asked for did not run on it\n"
        return f"; {name}: gone by then, since it is inlined everywhere or unused\n"

    def _note(self, step: Step, name: str) -> None:
        is_changed = step.after is not step.before
        shows_before, shows_after = (
            step.name in names or (is_changed and "all" in names)
            for names in (self._before, self._after)
        )
        run = f"{step.name}, run {step.run}" if step.run > 1 else step.name
        parts: list[tuple[str, list[Row]]] = []
        if not self._as_difference or step.name == passes.FIRST_IN_BACK_END:
            parts += [(f"before {run}", step.before)] * shows_before
            parts += [
                (f"after {run}" + " (no change)" * (not is_changed), step.after)
            ] * shows_after
        elif is_changed and (shows_before or shows_after):
            parts.append((f"changed by {run}", difference(step.before, step.after)))
        elif shows_before or shows_after:
            parts.append((f"not changed by {run}", []))
        for title, rows in parts:
            self._texts[step.function].append(f"; ==== {escape(name)}: {title}\n{as_text(rows)}")
