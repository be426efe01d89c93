"""What users do with several commands at once. docs/forensics.md and docs/walk.md hold more."""

import pytest

import binutils
from tests.shell import Shell
from tests.support import ours, require

OLD, NEW = "fixtures/diff/libgateway-old.so", "fixtures/diff/libgateway-new.so"


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


def test_the_patch_is_found_in_packages_that_dpkg_built(shell):
    require("dpkg-deb")
    control = r"Package: gate\nVersion: 1\nArchitecture: all\nMaintainer: A\nDescription: B\n"
    for name, library, compression in ("old", OLD, "xz"), ("new", NEW, "zstd"):
        shell.check(f"""
            umask 022 && mkdir -p {name}/DEBIAN && printf '{control}' > {name}/DEBIAN/control
            pystrip {library} -o {name}/libgateway.so
            dpkg-deb -Z{compression} -b {name} {name}.deb
        """)
    status, report = shell.run("pybindiff old.deb new.deb")
    assert status == 1
    assert "check_password: calls strcmp; 6 instructions added" in report


def test_make_builds_firmware_that_runs_from_intel_hex(shell):
    require("make", "qemu-system-riscv32")
    shell.check("make -j2 -C examples/firmware")
    board = "qemu-system-riscv32 -M virt -bios none -nographic"
    output = shell.check(f"{board} -device loader,file=examples/firmware/firmware.hex")
    assert output.strip() == "hello from virt"


def test_makes_own_rules_build_a_library_and_its_user(shell):
    require("make")
    (shell.folder / "one.c").write_text("int one(void) { return 1; }\n")
    (shell.folder / "main.c").write_text("int one(void);\nint main(void) { return 6 + one(); }\n")
    (shell.folder / "Makefile").write_text("main: main.o libone.a\nlibone.a: libone.a(one.o)\n")
    shell.check("make CC=pycc AR=pyar CFLAGS='-O2 -g -MMD' && pystrip main")
    assert shell.run("./main") == (7, "")
    assert not binutils.open_elf(shell.folder / "main").symbols
    assert (shell.folder / "main.d").read_text() == "main.o: main.c\n"


def test_libtool_finds_the_words_that_let_it_strip():
    assert b"GNU strip" in ours("strip", "-V").stdout


@pytest.mark.parametrize(
    ("command", "sign"),
    [
        ("diffoscope old.so new.so", "open sesame"),
        ("dpkg-shlibdeps -O /bin/ls", "libc6"),
    ],
    ids=["diffoscope", "dpkg-shlibdeps"],
)
def test_programs_that_parse_gnus_output_get_the_same_from_ours(shell, command, sign):
    require(command.split()[0], "readelf")
    # As in a Debian package, the libraries name a debug file that is not there.
    shell.check(f"""
        echo > lost.debug && mkdir debian ours
        pyobjcopy --add-gnu-debuglink=lost.debug {OLD} old.so
        pyobjcopy --add-gnu-debuglink=lost.debug {NEW} new.so
        rm lost.debug
        printf 'Source: x\\n\\nPackage: x\\nArchitecture: any\\n' > debian/control
    """)
    for tool in "readelf", "objdump", "nm", "objcopy", "strings":
        script = shell.folder / "ours" / tool
        script.write_text(f'#!/bin/sh\necho >> "$HOME/called"\nexec py{tool} "$@"\n')
        script.chmod(0o755)
    expected = shell.run(command)
    assert sign in expected[1]
    assert shell.run(f"PATH=$PWD/ours:$PATH {command}") == expected
    assert (shell.folder / "called").exists()
