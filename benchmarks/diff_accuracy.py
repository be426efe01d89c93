"""Precision and recall of pybindiff on generated pairs: `python benchmarks/diff_accuracy.py -h`."""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from diff_programs import (
    ARM_MACHINES,
    MACHINES,
    STATEMENTS,
    Build,
    assembly_functions,
    build_program,
    choose_build,
    sources,
    whole_name,
)

import binutils
from binutils.forensics.diff.compare import compare_elf

FORMS = {"symbols": "", "stripped": ".stripped", "object": ".o"}


def symbol_names(path: Path) -> dict[int, str]:
    listed = subprocess.run(["nm", path], capture_output=True, text=True, check=True).stdout
    rows = [line.split() for line in listed.splitlines()]
    return {int(row[0], 16): row[2] for row in rows if len(row) == 3 and row[2][0] not in "$."}


def function_names(path: Path) -> set[str]:
    listed = subprocess.run(["readelf", "-sW", path], capture_output=True, text=True).stdout
    rows = [
        line.split() for line in listed.splitlines() if " FUNC " in line and " UND " not in line
    ]
    return {whole_name(row[-1]) for row in rows}


def variable_places(path: Path) -> set[str]:
    """An object's variables, each with its offset in its section."""
    listed = subprocess.run(["nm", path], capture_output=True, text=True, check=True).stdout
    return {line for line in listed.splitlines() if re.search(r" [bBdD] \w", line)}


def edited_in_source(old: str, new: str) -> str:
    bodies = [set(text.split("__attribute__((noinline)) int ")) for text in (old, new)]
    return min(bodies[0] - bodies[1], default="").partition("(")[0]


def without_numbers(lines: list[str]) -> list[str]:
    return [re.sub(r"[+-]?\b\d+\b|(?<=seen)\.\d+", "", line) for line in lines]


def reported(old: Path, new: Path, suffix: str) -> list[str]:
    """The true names of the functions that the differ lists. Each listing counts."""
    diff = compare_elf(*(binutils.open_elf(path.with_suffix(suffix)) for path in (old, new)))
    names = []
    for change in diff.functions:
        info, path = (change.new, new) if change.new else (change.old, old)
        name = info.name or symbol_names(path).get(info.address, info.label)
        names.append(whole_name(name))
    return names


def pairs(seed: int, build: Build, edit_count: int, folder: Path):
    """Each kind of edit, the two programs, the functions edited, and those only one has."""
    edits = random.Random(f"edits {seed}").sample(list(STATEMENTS), edit_count)
    paths = [
        folder / f"{build.machine}-{seed}-{name.replace(' ', '-')}" for name in ["old", *edits]
    ]
    texts = sources(seed, edits)
    for source, path in zip(texts, paths, strict=True):
        if not path.with_suffix(".stripped").exists():
            build_program(source, build, path)
    before = assembly_functions(paths[0].with_suffix(".s"), build.machine)
    for edit, text, path in zip(edits, texts[1:], paths[1:], strict=True):
        after = assembly_functions(path.with_suffix(".s"), build.machine)
        edited = {name for name in before | after if before.get(name) != after.get(name)}
        if variable_places(paths[0].with_suffix(".o")) != variable_places(path.with_suffix(".o")):
            # Code reaches variables by their offsets from an anchor, which change as they move.
            edited = {
                it
                for it in edited
                if it.partition(".")[0] == edited_in_source(texts[0], text)
                or without_numbers(before.get(it, [])) != without_numbers(after.get(it, []))
            }
        # An edit can make the linker take another function from the C library.
        yield edit, paths[0], path, edited, function_names(paths[0]) ^ function_names(path)


def measure(
    seeds: range, machines: tuple[str, ...], edit_count: int, folder: Path
) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in seeds:
        build = choose_build(seed, machines)
        for edit, old, new, edited, linked in pairs(seed, build, edit_count, folder):
            for form, suffix in FORMS.items():
                kept = function_names(new) & edited  # The linker may drop what nothing uses.
                truth = edited if form == "object" else kept | linked
                names = reported(old, new, suffix)
                found = len(truth.intersection(names))
                is_exact = found == len(truth) == len(names)
                counts = Counter(
                    pairs=1, exact=int(is_exact), found=found, true=len(truth), listed=len(names)
                )
                for group in f"{build.machine}, {form}", "all":
                    totals[group].update(counts)
                if not is_exact:
                    extra, missed = sorted(set(names) - truth), sorted(truth - set(names))
                    print(new.name, *build, form, edit, f"extra {extra[:6]} missed {missed[:6]}")
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--edits", type=int, default=3, help="edited versions of each program")
    parser.add_argument("--keep", type=Path, help="a folder in which builds are kept and reused")
    parser.add_argument("--arm", action="store_true", help="AArch64, ARM, Thumb-2 and Cortex-M")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seeds = range(options.first, options.first + options.count)
        totals = measure(
            seeds,
            ARM_MACHINES if options.arm else MACHINES,
            options.edits,
            options.keep or Path(scratch),
        )
    print("| Files | Pairs | Exactly right | Precision | Recall |\n| --- | --- | --- | --- | --- |")
    for group, it in sorted(totals.items(), key=lambda item: (item[0] == "all", item[0])):
        precision, recall = it["found"] / max(1, it["listed"]), it["found"] / max(1, it["true"])
        print(f"| {group} | {it['pairs']} | {it['exact']} | {precision:.1%} | {recall:.1%} |")


if __name__ == "__main__":
    main()
