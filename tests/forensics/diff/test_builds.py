"""Pairs that are built on the spot."""

import subprocess

import pytest

import binutils
from tests.forensics.diff.support import compared
from tests.forensics.diff.test_compare import EDITS
from tests.support import FIXTURES, require


def built(tmp_path, source, *command):
    require(command[0])
    path = tmp_path / "built"
    subprocess.run([*command, "-w", "-xc", "-", "-o", path], input=source, text=True, check=True)
    return path.read_bytes()


def stripped(tmp_path, data):
    require("strip")
    (tmp_path / "stripped").write_bytes(data)
    subprocess.run(["strip", tmp_path / "stripped"], check=True)
    return (tmp_path / "stripped").read_bytes()


@pytest.mark.parametrize(
    ("target", "model"),
    [
        ("armv7a-linux-gnueabihf", "-fPIE"),
        ("thumbv7a-linux-gnueabihf", "-fno-pic"),
        ("mips-linux-gnu", "-fno-pic"),
        ("powerpc-linux-gnu", "-fno-pic"),
        ("powerpc64le-linux-gnu", "-fPIE"),
    ],
)
def test_moved_code_is_no_change_on_other_machines(tmp_path, target, model):
    require("ld.lld")
    source = (FIXTURES / "src" / "edits.c").read_text()
    command = ["clang", f"--target={target}", model, "-O2", "-nostdlib", "-static", "-fuse-ld=lld"]
    old, new = (built(tmp_path, source, *command, "-Wl,-e,_start", f"-DNEW={n}") for n in (0, 1))
    assert {change.label for change in compared(old, new).functions} == set(EDITS)


@pytest.mark.parametrize("options", [["-fPIC", "-shared"], ["-no-pie"]])
def test_thread_local_variables_that_move_are_no_change(tmp_path, options):
    source = """
        static __thread int before[NEW * 5 + 1] = {1}, kept = 2, after[NEW * 3 + 1] = {3};
        int steady(int x) { return kept += x; }
        int main(int x) { return before[x]++ + after[x]++ + NEW; }
    """
    old, new = (built(tmp_path, source, "gcc", "-O1", *options, f"-DNEW={n}") for n in (0, 1))
    assert [change.label for change in compared(old, new).functions] == ["main"]


def test_a_switch_that_became_a_table_of_results_belongs_to_its_function(tmp_path):
    source = """
        int main(int x) {
          switch (x) { case 0: return 700; case 1: return 3; case 2: return 900 + NEW;
                       case 3: return 14; case 4: return 5; }
          return 0;
        }
    """
    pair = [built(tmp_path, source, "gcc", "-O2", f"-DNEW={n}") for n in (0, 1)]
    for old, new in pair, [stripped(tmp_path, data) for data in pair]:
        assert [change.kind for change in compared(old, new).functions] == ["constant"]


def test_an_edit_stands_out_from_another_compilers_noise(tmp_path):
    body = 'int s = 0; while (x-- > y) s += x * {0} + puts("loop {0}"); return s;'
    source = "".join(f"int f{n}(int x, int y) {{ {body.format(n)} }}\n" for n in range(30))
    edited = source.replace('puts("loop 7");', 'puts("loop 7") + getchar();')
    old = built(tmp_path, source, "gcc", "-O1", "-shared", "-fPIC")
    new = built(tmp_path, edited, "gcc", "-O0", "-shared", "-fPIC")
    kinds = [(change.label, change.kind) for change in compared(old, new).functions]
    assert kinds[0] == ("f7", "logic")
    assert [kind for _, kind in kinds[1:]] == ["recompiled"] * 29


def test_a_patched_plt_is_reported_beside_another_change(tmp_path):
    source = 'int main(void) { return puts("first"); }'
    old = built(tmp_path, source, "gcc", "-O1", "-fcf-protection=none")
    new = bytearray(old.replace(b"first", b"other"))
    new[binutils.open_elf(old).section(".plt").offset] = 0xCC
    assert [it.what for it in compared(old, new).findings] == ["code in section .plt"]
