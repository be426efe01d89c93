"""Programs from csmith with GCC's checksums, made once and kept in a folder.

python -m tests.compiler.csmith_corpus FOLDER COUNT
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HEADERS = "/usr/include/csmith"
# There is no RV32 C library for Linux, so i386 stands in, with RV32's layout and char.
REFERENCES = {
    "x86_64": ["gcc"],
    "i386": ["i686-linux-gnu-gcc"],
    "rv32": ["i686-linux-gnu-gcc", "-funsigned-char", "-malign-double"],
}


def run_briefly(command, seconds):
    """The limit is on processor time, so a busy machine gives the same answer."""
    limited = ["prlimit", f"--cpu={seconds}", "--core=0", *map(str, command)]
    return subprocess.run(limited, capture_output=True, text=True, errors="replace")


def generate(seed, source, scratch):
    """Gives the output for each target, or nothing if the program runs for long."""
    # Most are smaller than csmith's default, which has the same features at twice the cost.
    size = ["--max-funcs", "4"] if seed % 5 else []
    command = ["csmith", "--seed", str(seed), "--concise", *size, "--output", source.resolve()]
    subprocess.run(command, cwd=scratch, check=True)
    answers = {}
    for target, compiler in REFERENCES.items():
        program = Path(scratch, target)
        subprocess.run([*compiler, "-w", "-pipe", "-I", HEADERS, source, "-o", program], check=True)
        done = run_briefly([program], 1)
        if done.returncode:
            return {}
        answers[target] = done.stdout
    return answers


def programs(folder, first_seed=1):
    """Yields each source that ends within a second, with its outputs by target."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed in itertools.count(first_seed):
        source, record = folder / f"{seed}.c", folder / f"{seed}.json"
        if not record.exists():
            with tempfile.TemporaryDirectory() as scratch:
                record.write_text(json.dumps(generate(seed, source, scratch)))
        if answers := json.loads(record.read_text()):
            yield source, answers


if __name__ == "__main__":
    list(itertools.islice(programs(Path(sys.argv[1])), int(sys.argv[2])))
