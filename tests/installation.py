"""Install the package into a clean environment outside the checkout, and use it there.

python -m tests.installation wheel|source|git [--python PYTHON] [--no-compiler] [--keep FOLDER]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("binutils", "compiler")
PROGRAM = """#include <stdio.h>
int scale(int x) { return x * FACTOR; }
int main(int argc, char **argv) { printf("%s %d\\n", argv[1], scale(argc)); }
"""


def run(*words, status=0, **settings):
    done = subprocess.run([*map(str, words)], capture_output=True, **settings)
    output, errors = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
    if done.returncode != status:
        sys.exit(f"{' '.join(done.args)}: exit status {done.returncode}\n{output}{errors}")
    return output


def project_files(way):
    """Those of the last commit, or those of the working tree that are not ignored."""
    if way == "git":
        return run("git", "ls-tree", "-rz", "--name-only", "HEAD", cwd=ROOT).split("\0")[:-1]
    names = run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def requirement(way, names, python, folder, environment):
    """What pip is to install. Like a release, the wheel is made from the source package."""
    if way == "git":
        return ROOT.as_uri().replace("file://", "git+file://localhost")  # Older pips need a host.
    for name in names:
        (folder / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "checkout" / name)
    run(sys.executable, "-m", "build", "--sdist", "-o", folder / "dist", folder / "checkout")
    (package,) = (folder / "dist").glob("*.tar.gz")
    if way == "wheel":
        words = "wheel", "--no-deps", "--no-cache-dir", "-w", folder / "dist", package
        run(python, "-m", "pip", *words, env=environment)
        (package,) = (folder / "dist").glob("*.whl")
    return package.as_uri()


def check_contents(venv, site, names, commands, is_compiled):
    files = (path for name in PACKAGES for path in (site / name).rglob("*") if path.is_file())
    installed = {path.relative_to(site).as_posix() for path in files if path.suffix != ".pyc"}
    binaries = {name for name in installed if name.endswith((".so", ".pyd"))}
    wanted = {name for name in names if name.partition("/")[0] in PACKAGES}
    assert not wanted - installed, f"not installed: {sorted(wanted - installed)}"
    assert not (extra := installed - binaries - wanted), f"needless: {sorted(extra)}"
    assert bool(binaries) == is_compiled, f"{len(binaries)} compiled modules"
    pages = {path.stem for path in (venv / "share/man/man1").glob("*.1")}
    assert pages >= set(commands), f"no man page: {sorted(set(commands) - pages)}"


def check_use(use, folder):
    """`use` runs a command in `folder`, and returns its output."""
    (folder / "scale.c").write_text(PROGRAM)
    for name, factor in ("old", 21), ("new", 22):
        use("pycc", "-march=rv32gc", "-g", f"-DFACTOR={factor}", "-c", "scale.c", "-o", f"{name}.o")
        use("pycc", f"{name}.o", "-o", name)
    assert "RISC-V" in use("pyreadelf", "-h", "old")
    assert "<scale>:" in use("pyobjdump", "-d", "old")
    assert " T scale\n" in use("pynm", "old")
    assert "riscv32" in use("pyelfscan", "old.o")
    assert "scale" in use("pybindiff", "old", "new", status=1)
    use("pybindiff", "--html", "report.html", "old", "new", status=1)
    assert "scale" in (folder / "report.html").read_text("utf-8")
    use("pystrip", "old")
    assert use("pyelfrun", "old", "answer") == "answer 42\n"
    use("pycc", "-march=rv32gc", "-O2", "-static", "-DFACTOR=3", "scale.c", "-o", "static")
    assert use("pyelfrun", "static", "answer") == "answer 6\n"


def check(arguments, folder):
    venv, work = folder / "venv", folder / "a work folder"
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    environment = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
    if arguments.no_compiler:
        environment["CC"] = str(folder / "no-such-compiler")
    run(arguments.python, "-m", "venv", venv)
    python = scripts / "python"
    names = project_files(arguments.way)
    source = requirement(arguments.way, names, python, folder, environment)
    wanted = f"pybinutils[{arguments.extras}] @ {source}"
    run(python, "-m", "pip", "install", wanted, env=environment, cwd=folder)

    site = run(python, "-c", "import sysconfig; print(sysconfig.get_path('platlib'))").strip()
    commands = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    is_compiled = not (arguments.no_compiler or os.environ.get("PYBINUTILS_PURE"))
    check_contents(venv, Path(site), names, commands, is_compiled)

    # No other tool is within reach, and no warning goes unnoticed.
    environment |= {"PATH": str(scripts), "PYTHONWARNINGS": "error::DeprecationWarning"}
    environment["PYCC_CACHE"] = str(folder / "cache")
    work.mkdir()

    def use(command, *words, status=0):
        return run(scripts / command, *words, status=status, cwd=work, env=environment)

    for command in commands:
        assert use(command, "--version").startswith(command)
    check_use(use, work)
    print(
        run(python, "-V").strip(), arguments.way, "compiled" if is_compiled else "uncompiled", "ok"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("way", choices=["wheel", "source", "git"], help="git takes the last commit")
    parser.add_argument("--python", default=sys.executable, help="the interpreter to install for")
    parser.add_argument(
        "--no-compiler", action="store_true", help="let the build find no C compiler"
    )
    parser.add_argument("--extras", default="run", help="those to install; they must bring unicorn")
    parser.add_argument("--keep", type=Path, help="a new folder to leave venv/ and dist/ in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="pybinutils-") as temporary:
        check(arguments, (arguments.keep or Path(temporary)).resolve())


if __name__ == "__main__":
    main()
