import re
import subprocess

import pytest

import binutils
from binutils.elf import constants as c
from binutils.forensics.hardening import hardening
from tests.forensics.scan.samples import SCAN, patch
from tests.patching import Patch
from tests.support import FIXTURES, require

SOURCE = """
#include <stdio.h>
#include <string.h>
int main(int count, char **words) { char copy[32]; strcpy(copy, words[0]); return puts(copy) < 0; }
"""
HARD = "-fstack-protector-all -D_FORTIFY_SOURCE=2 -Wl,-z,relro,-z,now"
SOFT = "-fno-stack-protector -U_FORTIFY_SOURCE -Wl,-z,relro,-z,lazy"


def words(elf):
    return " ".join(hardening(elf))


@pytest.mark.parametrize(
    ("name", "whole", "without_sections"),
    [
        ("full", "full yes yes yes yes", None),
        ("partial", "partial yes yes no no", None),
        ("bare", "no no no no no", None),
        ("static", "no yes no yes no", "no yes no unknown unknown"),
        ("static-pie", "full yes yes yes no", "full yes yes unknown unknown"),
    ],
)
def test_with_and_without_section_headers(name, whole, without_sections):
    assert words(binutils.open_elf(SCAN / name)) == whole
    assert words(patch(name).without_section_headers().open()) == (without_sections or whole)


def test_a_decoy_string_table_changes_nothing():
    patched = patch()
    patched.move(".dynstr", patched.elf.section(".dynstr").raw().swapcase())
    assert words(patched.open()) == "full yes yes yes yes"


def test_binding_now_is_not_full_relro_unless_the_slots_are_covered():
    assert hardening(patch().segment(c.PT_GNU_RELRO, p_memsz=8).open()).relro == "partial"


@pytest.mark.parametrize(("name", "nx"), [("x86_64.elf", "no"), ("aarch64.elf", "unknown")])
def test_a_file_that_says_nothing_of_its_stack(name, nx):
    assert hardening(Patch(name).segment(c.PT_GNU_STACK, p_type=c.PT_NULL).open()).nx == nx


@pytest.mark.parametrize(
    ("name", "expected"),
    [("x86_64.debug", "n/a n/a n/a n/a n/a"), ("x86_64.o", "n/a yes n/a no no")],
)
def test_files_that_are_not_loaded(name, expected):
    assert words(binutils.open_elf(FIXTURES / "bin" / name)) == expected


@pytest.mark.parametrize("compiler", ["gcc", "i686-linux-gnu-gcc"])
@pytest.mark.parametrize(
    ("flags", "whole", "without_sections"),
    [
        (f"{HARD} -pie -fPIE", "full yes yes yes yes", None),
        (f"{HARD} -no-pie", "full yes no yes yes", None),
        (f"{HARD} -shared -fPIC", "full yes n/a yes yes", None),
        (f"{SOFT} -no-pie -z execstack", "partial no no no no", None),
        (f"{SOFT} -static-pie", "partial yes yes unknown (no|unknown)", None),
        (f"{HARD} -static", "full yes no unknown unknown", "unknown yes no unknown unknown"),
    ],
)
def test_against_the_compiler_flags(compiler, flags, whole, without_sections, tmp_path):
    require(compiler)
    command = [compiler, "-O2", "-xc", "-", *flags.split(), "-o", tmp_path / "built"]
    subprocess.run(command, input=SOURCE.encode(), check=True)
    built = Patch(tmp_path / "built")
    assert re.fullmatch(whole, words(built.elf))
    assert re.fullmatch(without_sections or whole, words(built.without_section_headers().open()))
