"""What is rejected, what draws a warning, and what passes in silence."""

import pytest

from tests.compiler.sema.support import analysed, cases, gcc_verdicts

PRELUDE = """#define IS(x) _Static_assert(x, #x)
#define SAME(x, T) IS(__builtin_types_compatible_p(typeof(x), T))
"""
REJECTED, WARNED, CLEAN = map(cases, ["rejected.txt", "warned.txt", "clean.txt"])


def said(source, severity, **settings):
    _, messages = analysed(source, **settings)
    return [f"{m.cause} [{m.option}]" for m in messages if m.severity.endswith(severity)]


def split(expected):
    words, _, option = expected.partition("[-W")
    return words.strip(), option.rstrip("]")


@pytest.mark.parametrize(("source", "expected"), REJECTED)
def test_one_error(source, expected):
    errors = said(source, "error", warnings=["all"])
    assert len(errors) == 1 and expected in errors[0], errors


@pytest.mark.parametrize(("source", "expected"), WARNED)
def test_one_warning(source, expected):
    words, option = split(expected)
    assert said(source, "error") == []
    warnings = said(source, "warning", warnings=["all"])
    assert len(warnings) == 1 and words in warnings[0] and option in warnings[0], warnings


@pytest.mark.parametrize("source", [source for source, _ in CLEAN])
def test_silence(source):
    assert said(PRELUDE + source, "", warnings=["all"]) == []


def test_gcc_rejects_the_same(tmp_path):
    sources = [source for source, _ in REJECTED]
    verdicts = gcc_verdicts(sources, tmp_path, "-w")
    assert [source for source, lines in zip(sources, verdicts, strict=True) if not lines] == []


def test_gcc_warns_in_the_same_words(tmp_path):
    verdicts = gcc_verdicts([source for source, _ in WARNED], tmp_path, "-Wall")
    differences = [
        (source, lines)
        for (source, expected), lines in zip(WARNED, verdicts, strict=True)
        if not any(all(part in line for part in ("warning", *split(expected))) for line in lines)
    ]
    assert differences == []


def test_gcc_is_silent_too(tmp_path):
    verdicts = gcc_verdicts([PRELUDE + source for source, _ in CLEAN], tmp_path, "-Wall")
    assert [pair for pair in zip(CLEAN, verdicts, strict=True) if pair[1]] == []
