"""Which definition wins, and which archive members and libraries come in."""

import random
from pathlib import Path

import pytest

from binutils.elf import constants as c
from tests.link.support import X86_64, gnu_ld, pyld

START = ".globl _start; _start: ret\n"


def datum(binding, value):
    return f".data; .{binding} x; .type x,@object; x: .long {value}; .size x,4"


def value_of(symbol):
    start = symbol.value - symbol.section.address
    return int.from_bytes(symbol.section.raw()[start : start + 4], "little")


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        (datum("weak", 1), datum("globl", 2), 2),
        (datum("globl", 1), datum("weak", 2), 1),
        (datum("weak", 1), datum("weak", 2), 1),
        (".comm x,4,4", datum("globl", 2), 2),
        (datum("globl", 1), ".comm x,4,4", 1),
        (datum("weak", 1), ".comm x,4,4", 0),
        (".comm x,4,4", datum("weak", 2), 0),
    ],
)
def test_strong_beats_common_beats_weak(shop, first, second, value):
    symbols = shop.symbols(shop.object("a", START + first), shop.object("b", second))
    assert value_of(symbols["x"]) == value


def test_commons_take_the_largest_size_and_alignment(shop):
    first = shop.object("a", START + ".comm pad,1,1; .comm x,100,4")
    x = shop.symbols(first, shop.object("b", ".comm x,8,256"))["x"]
    assert (x.size, x.value % 256, x.section.name) == (100, 0, ".bss")


def test_the_strictest_visibility_holds(shop):
    user = shop.object("a", ".hidden x; .data; .quad x")
    elf = shop.link("-shared", user, shop.object("b", ".protected x; " + datum("globl", 1)))
    assert "x" not in [symbol.name for symbol in elf.dynamic_symbols]
    assert [s.binding for s in elf.symbols if s.name == "x"] == [c.STB_LOCAL]


@pytest.mark.parametrize("later", ['.data.x,"awG",@progbits,x,comdat', '.gnu.linkonce.t.x,"ax"'])
def test_the_first_copy_of_a_group_is_kept(shop, later):
    body = "; .globl x; x: .long {}"
    first = shop.object("a", START + '.section .data.x,"awG",@progbits,x,comdat' + body.format(1))
    elf = shop.link(first, shop.object("b", f".section {later}" + body.format(0x55AA55AA)))
    assert [value_of(symbol) for symbol in elf.symbols if symbol.name == "x"] == [1]
    assert b"\xaa\x55\xaa\x55" not in Path("out").read_bytes()


def test_a_weak_reference_takes_no_member(shop):
    main = shop.object("main", START + ".weak f; .data; .quad f")
    assert not shop.symbols(main, shop.archive("lib.a", shop.unit("f", "f")))["f"].is_defined


def test_a_common_symbol_takes_a_member_only_for_its_data(shop):
    main = shop.object("main", START + ".comm x,4,4")
    common = shop.object("common", ".comm x,4,4; .globl other; other:")
    symbols = shop.symbols(main, shop.archive("lib.a", common, shop.object("x", datum("globl", 7))))
    assert value_of(symbols["x"]) == 7
    assert "other" not in symbols


def test_groups_whole_archives_and_options_bring_members_in(shop):
    main = shop.unit("main", "_start", "a")
    first = shop.archive(
        "liba.a", shop.unit("a", "a", "b"), shop.unit("c", "c"), shop.unit("d", "d")
    )
    second = shop.archive("libb.a", shop.unit("b", "b", "c"))
    assert "undefined reference to `c'" in shop.failure(main, first, second)
    assert "d" not in shop.symbols(main, "-(", first, second, "-)")
    assert "d" in shop.symbols(main, "--whole-archive", first, "--no-whole-archive", second)
    assert "d" in shop.symbols(main, "-L.", "-la", "-l:libb.a", "-la", "-u", "d")
    symbols = shop.symbols(main, "-L.", "-la", "-lb", "-la", "--defsym=e=d+1")
    assert symbols["e"].value == symbols["d"].value + 1


def test_the_entry_symbol_is_looked_for_in_archives(shop):
    elf = shop.link(shop.unit("main", "main"), shop.archive("lib.a", shop.unit("s", "_start")))
    assert elf.header.e_entry == elf.section(".text").address + 1


def test_wrap(shop):
    main = shop.unit("main", "_start", "f __real_f")
    elf = shop.link(main, shop.unit("f", "f __wrap_f"), "--wrap=f")
    address = {symbol.name: symbol.value.to_bytes(8, "little") for symbol in elf.symbols}
    assert elf.section(".data").raw() == address["__wrap_f"] + address["f"]


def test_libraries_as_needed_static_and_named_by_scripts(shop):
    main = shop.unit("main", "_start", "f")
    shop.library("libf.so", "f", "", "-soname=libf.so.1")
    shop.library("libg.so", "g")
    shop.archive("libf.a", shop.unit("f", "f"))
    assert shop.link(main, "-L.", "-lg", "-lf").needed_libraries == ["libg.so", "libf.so.1"]
    assert shop.link(main, "-L.", "--as-needed", "-lg", "-lf").needed_libraries == ["libf.so.1"]
    words = "--push-state", "-Bstatic", "-lf", "--pop-state", "-lg"
    assert shop.link(main, "-L.", *words).needed_libraries == ["libg.so"]
    Path("root/lib").mkdir(parents=True)
    Path("libf.so").rename("root/lib/libf.so.1")
    Path("root/lib/libf.so").write_text("GROUP ( /lib/libf.so.1 AS_NEEDED ( libg.so ) )")
    assert shop.link(main, "--sysroot=root", "-L=/lib", "-lf").needed_libraries == ["libf.so.1"]


def test_a_library_for_another_machine_is_passed_over(shop):
    Path("wrong").mkdir()
    shop.archive("wrong/libf.a", shop.object("f32", ".globl f; f:", "--32"))
    shop.archive("libf.a", shop.unit("f", "f"))
    main = shop.unit("main", "_start", "f")
    assert shop.symbols(main, "-Lwrong", "-L.", "-lf")["f"].is_defined
    assert "wrong/libf.a is for another machine" in shop.failure(main, "-Lwrong", "-lf")


def test_what_an_indirect_library_uses_is_exported(shop):
    shop.library("libinner.so", "inner", "callback")
    shop.library("libouter.so", "outer", "inner", "libinner.so", "-rpath=$ORIGIN")
    elf = shop.link(shop.unit("main", "_start callback unused", "outer"), "libouter.so")
    assert {s.name for s in elf.dynamic_symbols if s.is_defined} == {"callback"}


def test_plain_data_and_borrowed_symbols(shop):
    Path("logo.txt").write_text("hello")
    shop.link(shop.unit("rom", "_start rom_function"), "-Ttext=8000", output="rom")
    main = shop.unit("main", "main", "rom_function")
    symbols = shop.symbols(main, "-R", "rom", "-b", "binary", "logo.txt", "-emain")
    assert symbols["rom_function"].value == 0x8001
    assert symbols["_binary_logo_txt_size"].value == 5
    assert value_of(symbols["_binary_logo_txt_start"]).to_bytes(4, "little") == b"hell"


@pytest.mark.parametrize("seed", range(25))
def test_members_come_in_as_with_gnu_ld(shop, seed):
    """Names are defined weakly and by several members, so that the choice among them shows."""
    choose = random.Random(seed)
    names = [f"s{number}" for number in range(12)]

    def unit(name):
        defined = choose.sample(names, 2) if name != "main" else []
        lines = [f".weak {symbol}; {symbol}: .byte 0" for symbol in defined]
        lines += [f".quad {symbol}" for symbol in choose.sample(names, choose.randrange(1, 3))]
        return shop.object(name, "\n".join([START if name == "main" else "", ".data", *lines]))

    a, b, d = (shop.archive(f"{n}.a", *(unit(f"{n}{i}") for i in range(7))) for n in "abd")
    words = [
        unit("main"),
        *choose.choice([[a, b, d, a], ["-(", a, b, "-)", d], [a, "-(", b, d, "-)"]]),
    ]
    expected = gnu_ld(X86_64, *words, "-t", "-t", check=False)
    actual = pyld(*words, "--why-extract")
    members = [line.split("\t")[1] for line in actual.stdout.decode().splitlines()[1:]]
    assert [f"({member[:-1].replace('(', ')')}" for member in members] == [
        line for line in expected.stdout.splitlines() if line.startswith("(")
    ]
    assert actual.status == expected.returncode
