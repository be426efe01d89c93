"""Random macros that call, paste and stringify one another, held against GCC.

python -m tests.compiler.preprocess.random_macros [COUNT [FIRST_SEED]]
"""

import random
import subprocess
import sys

from compiler import preprocess_c
from tests.compiler.preprocess.compare import tokens

_HEADS = {"A": "", "B": "", "F": "(a)", "G": "(a, ...)", "H": "(...)"}
_OPERANDS = {"F": ["a"], "G": ["a", "__VA_ARGS__"], "H": ["__VA_ARGS__"]}


def _phrase(chance, operands, depth=0):
    pieces = []
    for _ in range(chance.randrange(4)):
        kind = chance.random()
        if kind < 0.35 and depth < 2:
            callee = chance.choice(["F", "G", "H", "S", "", *operands])
            count = chance.randint(1, 2) if callee in ("G", "H", "S") else 1
            arguments = ",".join(_phrase(chance, operands, depth + 1) for _ in range(count))
            pieces.append(f"{callee}({arguments})")
        elif kind < 0.42 and operands:
            pieces.append(f"#{chance.choice(operands)}")
        elif kind < 0.47 and operands:
            pieces.append(f"{chance.choice(['x', *operands])} ## {chance.choice(['1', *operands])}")
        elif kind < 0.52 and "__VA_ARGS__" in operands and not depth:
            pieces.append(f"__VA_OPT__({_phrase(chance, operands, 1)})")
        else:
            pieces.append(chance.choice([*_HEADS, "E", "x", "+", *operands, *operands]))
    joined = ""
    for piece in pieces:
        is_word_pair = (joined[-1:].isalnum() or joined[-1:] in "_+") and piece[0] != "("
        joined += " " * (chance.random() < 0.5 or (is_word_pair and bool(joined))) + piece
    return joined


def program(seed):
    chance = random.Random(seed)
    lines = ["#define E", "#define T(...) #__VA_ARGS__", "#define S(...) T(__VA_ARGS__)"]
    for name, head in _HEADS.items():
        lines.append(f"#define {name}{head} {_phrase(chance, _OPERANDS.get(name, []))}")
    lines += [f"{_phrase(chance, [])} ;" for _ in range(6)]
    return "\n".join(lines) + "\n"


def agrees(seed):
    """None if GCC finds an error in the program."""
    text = program(seed)
    done = subprocess.run(["gcc", "-E", "-P", "-"], input=text, capture_output=True, text=True)
    return None if done.returncode else tokens(done.stdout) == tokens(preprocess_c(text, ["-P"]))


def main(count=1000, first=0):
    results = {seed: agrees(seed) for seed in range(first, first + count)}
    wrong = [seed for seed, result in results.items() if result is False]
    print(f"{sum(map(bool, results.values()))} agree; these differ: {wrong}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
