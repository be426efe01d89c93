"""Small random changes to valid and invalid sources: pycc must accept just what GCC accepts.

python -m tests.compiler.sema.mutants [COUNT [SEED]]
"""

import re
import sys
import tempfile
from random import Random

from compiler.diagnostics import CompileError, Reporter
from compiler.options import CompileOptions
from compiler.pipeline import generate
from compiler.tokens import made_up
from tests.compiler.sema.support import TARGETS, analysed, cases, gcc_verdicts
from tests.compiler.support import X86_64

KINDS = [
    r"\b(?:void|char|short|int|long|float|double|_Bool|unsigned)\b",
    r"\b(?:static|extern|const|volatile|register|typedef|inline|_Atomic|_Thread_local)\b",
    r"\b(?:[a-z]|\d+|\d\.\d*)\b(?!['\"])",
    r"(?<= )(?:[-+*/%&|^<>=]|[=!<>+*]=|<<|>>|&&|\|\|)(?= )",
]
WORDS = [
    "void|char|long|double|_Bool|unsigned|int *|void *|struct s|enum e|const int|static int",
    "static|extern|const|volatile|register|typedef|inline|_Atomic|_Thread_local|",
    '0|1|-1|1.5|"a"|x|p|f|a|s|n|*p|&x|*x|a[1]|a[]|f()|s.a|(void)0|{1}|{}|(x, 1)|x++|(int[]){1}',
    "+|-|*|%|&|<|=|==|+=|<<|&&|,|?:",
]


def mutants(random, count):
    files = ("rejected.txt", "warned.txt", "warned.txt", *["clean.txt"] * 3)
    sources = [re.sub(r"(IS|SAME)\(.*?\);", "", s) for name in files for s, _ in cases(name)]
    found = set()
    while len(found) < count:
        source = random.choice(sources)
        for kind in random.choices(range(4), [2, 1, 4, 2], k=random.randint(1, 2)):
            if places := list(re.finditer(KINDS[kind], source)):
                place, word = random.choice(places), random.choice(WORDS[kind].split("|"))
                source = source[: place.start()] + word + source[place.end() :]
        found.add(source)
    return sorted(found)


def errors_of(source):
    """Whatever passes the analysis also goes through the later stages."""
    unit, messages = analysed(source + "\n", warnings=["all"])
    if unit:
        options = CompileOptions(TARGETS[X86_64])
        try:
            generate(unit, [made_up("")], "t.c", options, Reporter(options))
        except CompileError as error:
            messages = error.messages
    return [each.cause for each in messages if each.severity.endswith("error")]


def main(count="1000", seed="0"):
    sources = mutants(Random(int(seed)), int(count))
    with tempfile.TemporaryDirectory() as folder:
        verdicts = gcc_verdicts(sources, folder, "-w")
    differences = 0
    for source, theirs in zip(sources, verdicts, strict=True):
        ours = errors_of(source)
        if bool(ours) != bool(theirs):
            differences += 1
            print(f"{source}\n    {'pycc' if ours else 'GCC'}: {(ours or theirs)[0]}")
    print(f"{len(sources)} sources, {differences} verdicts differ")


if __name__ == "__main__":
    main(*sys.argv[1:])
