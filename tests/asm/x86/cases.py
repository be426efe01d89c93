"""Lines as people write them, each with GNU's result. Run this module to record those afresh."""

from pathlib import Path

from tests.asm.x86.lines import Setup, by_gnu

# A file is named MODE-SYNTAX, and then any option.
FILES = sorted(Path(__file__).with_name("cases").glob("*.txt"))
REFUSED = "refused"


def read(path):
    """The setup, the lines, and their results."""
    mode, syntax, *options = path.stem.split("-", 2)
    pairs = [row.rpartition(" => ") for row in path.read_text().splitlines()]
    lines = [line or result for line, _, result in pairs]
    results = [None if result == REFUSED else result for _, _, result in pairs]
    return Setup(mode, syntax, tuple(f"-{option}" for option in options)), lines, results


def record():
    for path in FILES:
        setup, lines, _ = read(path)
        pairs = zip(lines, by_gnu(lines, setup), strict=True)
        path.write_text("".join(f"{line} => {result or REFUSED}\n" for line, result in pairs))


if __name__ == "__main__":
    record()
