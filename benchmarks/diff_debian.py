"""pybindiff against diffoscope on Debian's updates: `python benchmarks/diff_debian.py FOLDER`.

It times the `pybindiff` on the PATH, and keeps the packages in FOLDER.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from timing import fastest, measure

UPDATES = [
    ("zlib1g", "1:1.2.13.dfsg-1", "1:1.2.13.dfsg-1+deb12u1", "libz.so.1.*"),
    ("libtiff6", "4.5.0-6+deb12u4", "4.5.0-6+deb12u5", "libtiff.so.6.*"),
    ("libssh2-1", "1.10.0-3+b1", "1.10.0-3+deb12u1", "libssh2.so.1.*"),
    ("libssl3", "3.0.20-1~deb12u2", "3.0.22-1~deb12u2", "libcrypto.so.3"),
    ("libpng16-16", "1.6.39-2+deb12u5", "1.6.39-2+deb12u6", "libpng16.so.16.*"),
    ("liblzma5", "5.4.1-1+deb12u1", "5.4.1-1+deb12u2", "liblzma.so.5.*"),
    ("libarchive13", "3.6.2-1+deb12u4", "3.6.2-1+deb12u5", "libarchive.so.13.*"),
    ("libxml2", "2.9.14+dfsg-1.3~deb12u4", "2.9.14+dfsg-1.3~deb12u6", "libxml2.so.2.*"),
]
DIFFERENT = (1,)


def library(folder: Path, package: str, version: str, pattern: str) -> Path | None:
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.glob("*.deb")):
        subprocess.run(
            ["apt-get", "download", f"{package}={version}"], cwd=folder, capture_output=True
        )
        for archive in folder.glob("*.deb"):
            subprocess.run(["dpkg", "-x", archive, folder], check=True)
    return next(folder.rglob(pattern), None)


def row(pair: list[Path], output: Path) -> list[str]:
    cells = []
    for tool in "pybindiff", "diffoscope":
        cost = fastest([tool, *pair], output, 3, DIFFERENT)
        # A child's peak counts what it was forked from, so this process must stay small.
        with output.open("rb") as stream:
            lines = sum(1 for _ in stream)
        cells.append(f"{cost.wall:.2f} s, {cost.peak_mb:.0f} MB, {lines:,} lines")
    measure(["pybindiff", "--json", *pair], output, DIFFERENT)
    functions = json.loads(output.read_text())["functions"]
    kinds = Counter(it["kind"] if it["status"] == "changed" else it["status"] for it in functions)
    return [", ".join(f"{count} {kind}" for kind, count in kinds.items()), *cells]


def main() -> None:
    root = Path(sys.argv[1])
    print("| Library | Functions reported | pybindiff | diffoscope |\n| --- | --- | --- | --- |")
    for package, *versions, pattern in UPDATES:
        pair = [
            library(root / package / str(n), package, it, pattern) for n, it in enumerate(versions)
        ]
        cells = row(pair, root / "output") if all(pair) else ["no longer in the archive", "", ""]
        print(f"| {package} {' to '.join(versions)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
