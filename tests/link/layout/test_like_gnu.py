"""Whole layouts: against a record of GNU ld's, and against GNU ld itself."""

import json
import re

import pytest

from binutils.elf.constants import PT_LOAD
from tests.link.layout import generated, styles
from tests.link.layout.bench import outcome
from tests.link.support import I386, RV32, RV64, X86_64, driver, execute, gnu_ld, pyld, run
from tests.support import require


@pytest.mark.parametrize("case", styles.CASES)
def test_style_is_as_recorded(case, tmp_path):
    bench = styles.furnished(tmp_path, styles.CASES[case][1])
    result = bench.run(styles.script_of(case), "--print-memory-usage")
    assert result.status == 0, result.stderr
    actual = styles.summary(outcome(tmp_path / "ours"), result.stdout.decode())
    assert actual == json.loads(styles.RECORD.read_text())[case]


@pytest.mark.parametrize("case", styles.CASES)
def test_style_gives_gnus_flat_image(case, tmp_path):
    target = styles.CASES[case][1]
    assert styles.furnished(tmp_path, target).differences(styles.script_of(case)) == []
    for name in ("ours", "gnu"):
        # These two lie gigabytes away from the rest.
        words = ["-O", "binary", "-R", ".intList", "-R", ".write", name, f"{name}.bin"]
        execute(f"{target.prefix}objcopy", *words, cwd=tmp_path)
    assert (tmp_path / "ours.bin").read_bytes() == (tmp_path / "gnu.bin").read_bytes()


@pytest.mark.parametrize("target", [RV32, X86_64], ids=str)
def test_generated_scripts(target):
    for seed in range(30):
        assert generated.compare(target, *generated.generate(seed)) == [], seed


@pytest.mark.parametrize("target", [RV64, X86_64, I386], ids=str)
@pytest.mark.parametrize(
    "options",
    [
        "",
        "-N",
        "-n",
        "-Ttext=0x80000000",
        "-Ttext=0x1000 -Tdata=0x20000 -Tbss=0x30000",
        "-Ttext-segment=0x20000000",
        "--section-start=.fast=0x900000",
        "-z max-page-size=0x200000 -z noseparate-code",
        "-z common-page-size=0x400 -z norelro",
        "--sort-section=name",
        "--sort-section=alignment",
        "-z execstack -z stack-size=0x1000",
    ],
)
def test_default_layout(target, options, tmp_path):
    assert styles.furnished(tmp_path, target).differences(None, *options.split()) == []


@pytest.mark.parametrize("where", ["AFTER .text", "BEFORE .text", "BEFORE .data", "AFTER .bss"])
def test_insert(where, tmp_path):
    script = f"SECTIONS {{ .mine : {{ begin = .; KEEP(*(.list*)) }} }} INSERT {where};"
    assert styles.furnished(tmp_path, X86_64).differences(script) == []


@pytest.mark.parametrize(
    "case", ["microcontroller-rv32", "teaching_kernel-rv64", "higher_half-i386"]
)
def test_map_has_gnus_lines(case, tmp_path):
    def lines(text):
        # GNU also lists the empty sections that it made in case they were needed.
        unneeded = r"\.rela?\.|\.i?got|\.iplt|GNU-stack|^LOAD|^OUTPUT|^$"
        text = re.sub(r"(?m)^( ?\.\S{14,})\n", r"\1", text)
        return [line for line in text.splitlines() if not re.search(unneeded, line)]

    bench, script = styles.furnished(tmp_path, styles.CASES[case][1]), styles.script_of(case)
    ours = lines(bench.run(script, "-Map=-").stdout.decode())
    theirs = lines(bench.run_gnu(script, "-Map=-").stdout)
    # It shows an expression's value rather than its spelling where that is constant.
    assert [line.partition(" = ")[0] for line in ours] == [t.partition(" = ")[0] for t in theirs]


PICOLIBC_PROGRAM = """
#include <errno.h>
#include <stdio.h>
__thread int own = 5;
int counter = 7, zeros[100];
__attribute__((constructor(200))) static void early(void) { counter++; }
int main(void) { return printf("%d %d\\n", own + counter, zeros[errno]); }
"""


def test_picolibc(tmp_path):
    require("/usr/lib/picolibc")
    (tmp_path / "main.c").write_text(PICOLIBC_PROGRAM)
    flags = ["--specs=picolibc.specs", "--oslib=semihost", "-Wl,--no-relax,--print-memory-usage"]
    flags += ["-Wl,--defsym=__flash=0x80000000,--defsym=__ram=0x80100000", "main.c"]
    ours = driver(RV32, *flags, "-o", "ours", cwd=tmp_path)
    theirs = driver(RV32, *flags, "-o", "gnu", cwd=tmp_path, gnu=True)
    assert ours.stdout == theirs.stdout
    actual, expected = outcome(tmp_path / "ours"), outcome(tmp_path / "gnu")
    assert [row for row in actual.sections if "a" in row[4]] == [
        row for row in expected.sections if "a" in row[4]
    ]
    assert [row for row in actual.segments if row[0] == PT_LOAD] == [
        row for row in expected.segments if row[0] == PT_LOAD
    ]
    marks = [name for name in expected.symbols if re.match("__(data|bss|tls|stack|init_a)", name)]
    assert [actual.symbols[name] for name in marks] == [expected.symbols[name] for name in marks]


OLD_LISTS = """
#include <stdio.h>
static void a(void) { printf("a "); }
static void b(void) { printf("b "); }
static void c(void) { printf("c "); }
#define IN(name) __attribute__((section(name), used, aligned(sizeof(void *))))
IN(".ctors") static void (*plain[])(void) = {a, b};
IN(".ctors.65000") static void (*numbered)(void) = c;
__attribute__((constructor(1000))) void late(void) { printf("1000 "); }
__attribute__((constructor(200))) void early(void) { printf("200 "); }
int main(void) { return 0; }
"""


@pytest.mark.parametrize("target", [X86_64, I386], ids=str)
@pytest.mark.parametrize("whose", ["default", "ours", "gnu"])
def test_constructors_run_in_order_under_each_default_script(target, whose, tmp_path):
    (tmp_path / "main.c").write_text(OLD_LISTS)
    words = ["-pie", "--verbose"]
    if whose != "default":
        ours = pyld("-m", target.emulation, *words).stdout.decode()
        text = ours if whose == "ours" else gnu_ld(target, *words).stdout
        (tmp_path / "saved.ld").write_text(text.split("=" * 50)[1])
    driver(target, "main.c", *["-Tsaved.ld"] * (whose != "default"), cwd=tmp_path)
    assert run(target, tmp_path / "a.out").stdout == "200 c 1000 b a "
