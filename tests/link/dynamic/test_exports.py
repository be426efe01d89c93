"""Which symbols an output exports, under which versions, and what its dynamic section says."""

from pathlib import Path

import pytest

from binutils.elf import constants as c


def functions(*names):
    return "".join(f".globl {n}; .type {n},@function; {n}: ret; .size {n},1\n" for n in names)


def exported(elf):
    names = []
    for symbol in elf.dynamic_symbols:
        if symbol.is_defined and symbol.name != symbol.version:
            mark = "@" if symbol.version_hidden else "@@"
            names.append(symbol.name + (mark + symbol.version if symbol.version else ""))
    return " ".join(sorted(names))


def written(text):
    Path("list").write_text(text)
    return "list"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("{ global: one; local: *; };", "one"),
        ("{ local: t*; };", "_ZN1a1fEi one"),
        ("A { global: one; }; B { global: t??; local: *; } A;", "one@@A ten@@B two@@B"),
        ("A { global: *; local: two; };", "_ZN1a1fEi@@A one@@A ten@@A"),
        ("A { global: t*; local: *; }; B { global: tw*; };", "ten@@A two@@B"),
        ("A { global: tw*; local: *; }; B { global: t*; };", "ten@@B two@@B"),
        ("A { global: two; local: *; }; B { global: t*; };", "ten@@B two@@A"),
        ("A { global: one; local: *; }; B { global: one; };", "one@@A"),
        ("A { global: t*; local: [t_]*; };", "one ten@@A two@@A"),
        ("A { global: *; local: [t_]*; };", "one@@A"),
        ('A { global: extern "C++" { a::*; }; local: *; };', "_ZN1a1fEi@@A"),
        ('A { global: extern "C++" { "a::f(int)"; one; }; local: *; };', "_ZN1a1fEi@@A one@@A"),
        ('{ global: "t*"; one; local: *; };', "one"),
    ],
)
def test_a_version_script_chooses_and_labels(amd64, script, expected):
    source = functions("one", "two", "ten", "_ZN1a1fEi")
    assert exported(amd64.link(source, "-shared", "--version-script", written(script))) == expected


VERSIONED = functions("old", "new") + ".symver old, f@A; .symver new, f@@B\n"
TWO_VERSIONS = "A { global: f; local: *; }; B { global: f; } A; C {} B;"


def test_objects_name_versions(x86):
    elf = x86.link(VERSIONED, "-shared", "-soname=libv", "--version-script", written(TWO_VERSIONS))
    assert exported(elf) == "f@@B f@A"
    definitions = [([name for _, name in d.names], d.flags) for d in elf.versions.definitions]
    assert definitions == [(["libv"], 1), (["A"], 0), (["B", "A"], 0), (["C", "B"], 2)]
    assert {s.name for s in elf.dynamic_symbols if s.shndx == c.SHN_ABS} == {"A", "B", "C"}


def test_an_old_version_hides_its_plain_name(amd64):
    source = functions("f") + ".symver f, f@A"
    assert exported(amd64.link(source, "-shared", "--version-script", written("A {f;};"))) == "f@A"


def test_references_need_the_versions_that_met_them(x86):
    library = x86.library(VERSIONED, "--version-script", written(TWO_VERSIONS))
    elf = x86.program("call f@PLT; call before@PLT; .symver before, f@A", library)
    assert x86.relocations() == ["JUMP_SLOT f@A", "JUMP_SLOT f@B"]
    assert [(n.file, {v.name for v in n.versions}) for n in elf.versions.needs] == [
        ("libx.so", {"A", "B"})
    ]


@pytest.mark.parametrize(
    ("script", "words", "saying"),
    [
        ("A {};", (), "version node not found for symbol `f@B'"),
        ("A {}; B {} Z;", (), "builds on unknown version `Z'"),
        ("A { global: old; }; B { local: old; };", (), "global in one and local in the other"),
        ("A { lost; }; B {};", ("--no-undefined-version",), "names `lost', which is not defined"),
    ],
)
def test_faults_in_versions(amd64, script, words, saying):
    amd64.refuses(VERSIONED, "-shared", "--version-script", written(script), *words, saying=saying)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ((), "shadow used"),
        (("--export-dynamic-symbol=sp*",), "shadow spare used"),
        (("--dynamic-list=list",), "_start shadow used"),
        (("-E",), "__bss_start _edata _end _start shadow spare used"),
    ],
)
def test_a_program_exports_what_is_asked_for(x86, words, expected):
    library = x86.library(functions("shadow") + "call used@PLT")
    written("{ _start; secret; };")
    source = functions("used", "shadow", "spare", "secret") + ".hidden secret"
    assert exported(x86.program(source, library, *words)) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ((), ["64 f", "64 v"]),
        (("-Bsymbolic",), ["RELATIVE", "RELATIVE"]),
        (("-Bsymbolic-functions",), ["64 v", "RELATIVE"]),
        (("--dynamic-list=list",), ["64 f", "RELATIVE"]),
        (("--dynamic-list-data",), ["64 v", "RELATIVE"]),
        (("--dynamic-list-cpp-new",), ["RELATIVE", "RELATIVE"]),
        (("-Bsymbolic", "--export-dynamic-symbol-list=list"), ["64 f", "RELATIVE"]),
        (("-Bsymbolic", "--export-dynamic-symbol=v"), ["64 v", "RELATIVE"]),
    ],
)
def test_what_can_be_preempted(amd64, words, expected):
    written("{ f; };")
    source = functions("f") + ".data; .globl v; .type v,@object; v: .quad f, v"
    assert exported(amd64.link(source, "-shared", *words)) == "f v"
    assert amd64.relocations() == expected


@pytest.mark.parametrize(("name", "expected"), [("ALL", ""), ("libm.a", ""), ("libz.a", "f")])
def test_an_archive_can_be_left_out_of_the_exports(amd64, name, expected):
    archive = amd64.shop.archive("libm.a", amd64.object("m", functions("f")))
    elf = amd64.link("call f@PLT", archive, "-shared", "--exclude-libs", name)
    assert exported(elf) == expected


def test_a_unique_symbol_stays_unique(x86):
    elf = x86.link(".data; .globl u; .type u,@gnu_unique_object; u: .long 0", "-shared")
    assert elf.dynamic_symbols[-1].binding == c.STB_GNU_UNIQUE
    assert elf.header.os_abi == 3


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-shared -z now", {c.DT_FLAGS: 8, c.DT_FLAGS_1: 1, c.DT_BIND_NOW: None}),
        ("-shared -z now --disable-new-dtags", {c.DT_FLAGS: None, c.DT_BIND_NOW: 0}),
        ("-shared -z origin -z nodelete", {c.DT_FLAGS: 1, c.DT_FLAGS_1: 0x88}),
        ("-shared -Bsymbolic", {c.DT_FLAGS: 2, c.DT_SYMBOLIC: 0, c.DT_DEBUG: None}),
        ("-pie -z nodelete", {c.DT_FLAGS_1: c.DF_1_PIE, c.DT_DEBUG: 0}),
        ("-shared -soname a -rpath b -rpath c -rpath b", {c.DT_SONAME: "a", c.DT_RUNPATH: "b:c"}),
        ("-shared -rpath b --disable-new-dtags", {c.DT_RPATH: "b", c.DT_RUNPATH: None}),
        ("-shared -F a -f b", {0x7FFFFFFF: "a", 0x7FFFFFFD: "b"}),
        ("-pie --audit a --audit b -P c", {0x6FFFFEFC: "a:b", 0x6FFFFEFB: "c"}),
        ("-shared", {c.DT_INIT_ARRAYSZ: 16, c.DT_FINI_ARRAY: None, c.DT_RELACOUNT: 2}),
    ],
)
def test_dynamic_entries(amd64, words, expected):
    dynamic = amd64.program("1: ret; .section .init_array; .quad 1b, 1b", *words.split()).dynamic
    for tag, value in expected.items():
        found = dynamic.get(tag)
        assert (dynamic.strings.get(found) if isinstance(value, str) else found) == value


def test_the_start_and_exit_functions_can_be_named(x86):
    elf = x86.link(functions("_fini", "begin"), "-shared", "-init=begin")
    values = {symbol.name: symbol.value for symbol in elf.symbols}
    assert elf.dynamic.get(c.DT_INIT) == values["begin"]
    assert elf.dynamic.get(c.DT_FINI) == values["_fini"]


def test_the_interpreter(x86):
    assert x86.program("ret", "-pie", "-dynamic-linker", "/my/ld.so").interpreter == "/my/ld.so"
    assert x86.program("ret", "-pie", "--no-dynamic-linker").interpreter is None
    assert x86.program("ret", "-shared").interpreter is None


def test_the_soname_can_be_the_default_version(amd64):
    words = ("-shared", "-soname=libv", "--default-symver")
    assert exported(amd64.link(functions("f"), *words)) == "f@@libv"


def test_a_section_that_is_not_loaded_can_export(amd64):
    assert exported(amd64.link(".section .metadata; .globl m; m: .byte 1", "-shared")) == "m"


def test_the_run_path_can_come_from_the_environment(amd64, monkeypatch):
    monkeypatch.setenv("LD_RUN_PATH", "/here")
    dynamic = amd64.program("ret", "-shared").dynamic
    assert dynamic.strings.get(dynamic.get(c.DT_RUNPATH)) == "/here"


def test_a_library_has_no_early_initialisers(amd64):
    amd64.refuses(".section .preinit_array; .quad 0", "-shared", saying="only a program can have")
