"""What GCC and pycc harden: `python -m tests.compiler.hardening.compare FLAGS... FILE`."""

import re
import subprocess
import sys

from tests.compiler.support import pycc


def bodies(assembly):
    """By function. GCC's clones and cold parts count for their original."""
    found = {}
    for name, body in re.findall(
        r"(?ms)^\t\.type\t(\w+)[\w.]*, @function$(.*?)^\t\.size", assembly
    ):
        found[name] = found.get(name, "") + body
    return found


def functions_with(assembly, text):
    return {name for name, body in bodies(assembly).items() if text in body}


def guarded_functions(assembly):
    return functions_with(assembly, "__stack_chk_fail")


def main(words):
    words = [*words, "-w", "-S", "-o", "-"]
    theirs = subprocess.run(["gcc", *words], capture_output=True, text=True, check=True).stdout
    ours = pycc(*words).stdout.decode()
    shared = bodies(theirs).keys() & bodies(ours).keys()
    print(f"{len(shared)} functions in both")
    for text in ("__stack_chk_fail", "endbr", "_chk@"):
        gnu, own = (functions_with(each, text) & shared for each in (theirs, ours))
        print(f"{text}: {len(gnu & own)} in both")
        print("  only GCC:", *sorted(gnu - own))
        print("  only pycc:", *sorted(own - gnu))


if __name__ == "__main__":
    main(sys.argv[1:])
