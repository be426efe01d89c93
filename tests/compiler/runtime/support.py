"""Building one program with the bundled runtime and with glibc.

python -m tests.compiler.runtime.support writes digests.json, the digests of glibc's output, by
which the programs are checked where there is no GCC.
"""

import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

from tests.compiler.support import RV32, X86_64, Machine, build, gcc, run
from tests.support import require

ROOT = Path(__file__).parents[3]
PROGRAMS = Path(__file__).parent / "programs"
DIGESTS = Path(__file__).parent / "digests.json"
PORTABLE = ["arithmetic", "calendar", "memory", "parsing", "printing", "process", "streams"]
PORTABLE += ["odds_and_ends"]
# No glibc is packaged for RV32, but RV64 has the same long double.
RV64 = Machine("rv64", (), ("riscv64-linux-gnu-gcc", "-static"), "qemu-riscv64")


def _output(result):
    assert result.status in (0, 3), result.stderr  # process.c ends with 3.
    return result.stdout


def bundled_output(machine, folder, name, *words, flags=()):
    program = folder / name
    build(machine, "--libc=bundled", "-fno-builtin", *flags, PROGRAMS / f"{name}.c", "-o", program)
    return _output(run(machine, program, *words))


def glibc_output(folder, name, *words, like=X86_64):
    program, machine = folder / f"{name}-glibc", RV64 if is_quad(like, name) else X86_64
    gcc(
        machine, "-w", "-D_GNU_SOURCE", "-fno-builtin", PROGRAMS / f"{name}.c", "-lm", "-o", program
    )
    if machine is RV64:
        require(RV64.qemu)
        return subprocess.run([RV64.qemu, program, *words], capture_output=True, check=True).stdout
    return _output(run(machine, program, *words))


def is_quad(machine, name):
    return name == "long_doubles" and machine.qemu == RV32.qemu


def digest_name(machine, name):
    return f"{name} in binary128" if is_quad(machine, name) else name


def expected_digest(machine, name):
    return json.loads(DIGESTS.read_text(encoding="ascii"))[digest_name(machine, name)]


def digest(output):
    return hashlib.sha256(output).hexdigest()[:32]


def main():
    cases = [(X86_64, name) for name in [*PORTABLE, "wide_integers", "long_doubles"]]
    with tempfile.TemporaryDirectory() as folder:
        digests = {
            digest_name(machine, name): digest(glibc_output(Path(folder), name, like=machine))
            for machine, name in [*cases, (RV32, "long_doubles")]
        }
    DIGESTS.write_text(json.dumps(digests, indent=2) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
