"""Damaged programs get located errors or valid IR: `python -m tests.compiler.lower.mutations N`."""

import random
import sys
from functools import cache
from pathlib import Path

from compiler import pipeline, runtime
from compiler.diagnostics import CompileError, Reporter
from compiler.options import CompileOptions
from tests.compiler.lower.support import lower
from tests.compiler.sema.support import TARGETS
from tests.compiler.support import MACHINES

PROGRAMS = sorted((Path(__file__).parent.parent / "programs").glob("*.c"))


@cache
def tokens_of(path, machine):
    options = CompileOptions(TARGETS[machine])
    folders = ("include", "libc/include")
    options.system_folders = [str(Path(runtime.__file__).parent / each) for each in folders]
    preprocessor = pipeline.make_preprocessor(options, Reporter(options))
    return preprocessor.run(path.read_text(encoding="utf-8"), str(path))


def mutated(tokens, chance):
    *body, end = tokens
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        place, other = chance.randrange(len(body)), chance.choice(body)
        if chance.random() < 0.6:  # One of the same kind more often gets past the parser.
            body[place] = chance.choice([each for each in body if each.kind == body[place].kind])
        else:
            body[place : place + chance.randrange(3)] = [other] * chance.randrange(2)
    return [*body, end]


def try_mutation(seed):
    """Whether the program was accepted."""
    chance = random.Random(seed)
    machine = chance.choice(MACHINES)
    tokens = mutated(tokens_of(chance.choice(PROGRAMS), machine), chance)
    options = CompileOptions(TARGETS[machine])
    try:
        lower(pipeline.analyse(tokens, options, Reporter(options)), machine, optimisation="1")
    except CompileError as error:
        assert error.errors
        assert all(each.line > 0 and each.cause in str(each) for each in error.errors)
        return False
    return True


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        print(number, end="\r")
        try_mutation(number)
