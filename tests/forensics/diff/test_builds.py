"""Pairs that are built on the spot."""

import subprocess

import pytest

import binutils
from binutils.dwarf.frames import read_frames
from tests.forensics.diff.support import compared, patched, symbol, without_section_headers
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


@pytest.mark.parametrize(
    ("name", "offset"), [(".eh_frame", 13), (".eh_frame_hdr", 12), (".gnu.hash", 16)]
)
def test_a_patched_table_is_reported_beside_another_change(tmp_path, name, offset):
    old = built(tmp_path, 'int main(void) { return puts("first"); }', "gcc", "-O1")
    at = binutils.open_elf(old).section(name).offset + offset
    new = patched(old.replace(b"first", b"other"), at, bytes([old[at] ^ 4]))
    assert [it.what for it in compared(old, new).findings] == [f"bytes of section {name}"]


def test_a_jump_table_ends_where_that_of_the_next_function_begins(tmp_path):
    cases = "".join(f"case {n}: v += {n}; v ^= x; break;" for n in range(6))
    source = "volatile int v;" + "".join(
        f"int f{n}(int x) {{ switch (x) {{ {cases} }} return v + {n} + NEW * {n == 0:d} * v; }}"
        for n in range(4)
    )
    source += "int (*const all[])(int) = {f0, f1, f2, f3}; int _start(int x) { return all[x](x); }"
    script = tmp_path / "script"
    script.write_text("SECTIONS { . = 0x20000000; .text : { *(.text* .*rodata*) } }")
    command = ["riscv64-unknown-elf-gcc", "-march=rv32imc", "-mabi=ilp32", "-O1", "-nostdlib", "-s"]
    old, new = (built(tmp_path, source, *command, "-T", script, f"-DNEW={n}") for n in (0, 1))
    (change,) = compared(old, new).functions
    assert sum(row.new.text.startswith("table") for row in change.rows if row.new) == 6


def test_a_marker_without_a_size_does_not_hide_a_variable(tmp_path):
    source = """
        int before[NEW + 1] = {1};
        static int zeroed;
        int steady(int x) { return zeroed += x; }
        int main(int x) { return before[x] + NEW; }
    """
    pair = [built(tmp_path, source, "gcc", "-O1", f"-DNEW={n}") for n in (0, 1)]
    for old, new in pair, [stripped(tmp_path, data) for data in pair]:
        assert len(compared(old, new).functions) == 1


def test_an_i386_plt_is_known_without_section_headers(tmp_path):
    source = 'int main(void) { return puts("first") + (NEW ? getchar() : 0); }'
    pair = [built(tmp_path, source, "i686-linux-gnu-gcc", "-O1", f"-DNEW={n}") for n in (0, 1)]
    (change,) = compared(*(without_section_headers(it, True) for it in pair)).functions
    assert change.summary.startswith("calls getchar")


def test_call_frames_are_found_in_a_static_program_without_section_headers(tmp_path):
    data = built(tmp_path, "int main(void) { return 0; }", "gcc", "-static")
    whole, bare = (
        read_frames(binutils.open_elf(it)) for it in (data, without_section_headers(data, True))
    )
    assert bare.ranges == whole.ranges != []


@pytest.mark.parametrize(("mnemonic", "kind"), [("add", "registers"), ("sub", "logic")])
def test_operands_that_commute_are_no_logic(tmp_path, mnemonic, kind):
    command = ["riscv64-unknown-elf-gcc", "-march=rv32i", "-mabi=ilp32", "-c"]
    old, new = (
        built(tmp_path, f'void f(void) {{ asm("{mnemonic} s0,{operands}"); }}', *command)
        for operands in ("a0,s0", "s0,a0")
    )
    assert [it.kind for it in compared(old, new).functions] == [kind]


def test_a_scaled_index_is_no_base_of_the_got(tmp_path):
    source = """
        int many[64] = {2};
        int steady(int x) { asm("lea 0x80(,%eax,8),%edx"); return x + many[1]; }
        int main(void) { return 0; }
    """
    data = built(tmp_path, source, "i686-linux-gnu-gcc", "-O1", "-fPIE", "-pie")
    start = symbol(data, "steady")[1]
    at = data.index(b"\x8d\x14\xc5", start) + 3
    (change,) = compared(data, patched(data, at, b"\x84")).functions
    assert (change.kind, change.summary) == ("constant", "0x80 -> 0x84")


def test_a_number_added_to_the_register_that_held_the_got_stays_a_number(tmp_path):
    code = "call 1f; 1: pop %eax; add $_GLOBAL_OFFSET_TABLE_,%eax; add ${},%eax"
    old, new = (
        built(tmp_path, f'void f(void) {{ asm("{code.format(n)}"); }}', "gcc", "-m32", "-O1", "-c")
        for n in (10, 20)
    )
    assert [it.summary for it in compared(old, new).functions] == ["0xa -> 0x14"]


def test_an_i386_library_turns_to_another_thread_local_variable(tmp_path):
    source = """
        __thread int first, second;
        int steady(void) { return first + second; }
        int turned(void) { return NEW ? first : second; }
    """
    command = ["i686-linux-gnu-gcc", "-O1", "-fPIC", "-shared"]
    old, new = (built(tmp_path, source, *command, f"-DNEW={n}") for n in (0, 1))
    assert [it.label for it in compared(old, new).functions] == ["turned"]


def test_offsets_from_an_anchor_in_an_object_are_references(tmp_path):
    """`steady` reaches `last` in both, while `turns` keeps a number that comes to mean `middle`."""
    source = """
        void use(int *, int *);
        int first[8], between[8 + NEW * 8], middle[8], last[8];
        #define FROM(to, anchor) ({ char *at = (char *)anchor; asm("" : "+r"(at)); at + (to); })
        void steady(void) { use(first, FROM(96 + NEW * 32, first)); }
        void turns(void) { use(first, FROM(96, first)); }
    """
    command = ["riscv64-unknown-elf-gcc", "-O2", "-fno-toplevel-reorder", "-c"]
    old, new = (built(tmp_path, source, *command, f"-DNEW={n}") for n in (0, 1))
    assert [it.label for it in compared(old, new).functions] == ["turns"]


def test_a_variable_that_takes_the_place_of_another_on_i386(tmp_path):
    """The bytes of `turns` stay the same."""
    source = """
        #if NEW
        static int room[99], two, one;
        #else
        static int room[99], one, two;
        #endif
        #define USER(n) int user##n(int x) { return (one -= room[x]) * (two += n); }
        USER(1) USER(2) USER(3) USER(4) USER(5) USER(6)
        int turns(int x) { return *(NEW ? &two : &one) *= x; }
    """
    command = ["i686-linux-gnu-gcc", "-O0", "-fPIC", "-shared", "-s"]
    old, new = (built(tmp_path, source, *command, f"-DNEW={n}") for n in (0, 1))
    assert [it.label for it in compared(old, new).functions] == ["turns"]


def test_a_number_that_points_after_a_call_starts_no_function(tmp_path):
    source = """
        __asm__(".global _start; _start: call outer; j _start;"
                "outer: li a0, 0; 1: call inner; lookalike: add a0, a0, 1; j 1b;"
                "inner: ret");
        extern char lookalike[];
        void *number = NEW ? 0 : lookalike;
        int grows(int x) { return NEW ? x * x + 5 : x; }
    """
    command = ["riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32", "-nostdlib", "-s"]
    old, new = (built(tmp_path, source, *command, f"-DNEW={n}") for n in (0, 1))
    assert [it.status for it in compared(old, new).functions] == ["changed"]
