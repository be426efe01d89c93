"""Demangling gives what GNU's -C gives."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils import demangling
from binutils.demangling import demangle_name, demangle_names
from tests.support import FIXTURES, assert_same_as_gnu, require

RUST_OLD = "_ZN1m14W$LT$T$C$_$GT$13gr$uf6$$udf$e17hc71b135f1229cca4E"
RECORDED = {
    "_Z1fRKSs": "f(std::string const&)",
    "_ZNSiC2Ev": "std::basic_istream<char, std::char_traits<char> >::basic_istream()",
    "_Z1fv.cold": "f() [clone .cold]",
    "_Z1fv@@V1": "f()@@V1",
    "._Z1gi": ".g(int)",
    "_GLOBAL__I_main": "global constructors keyed to main",
    "_GLOBAL__D__Z1fv": "global destructors keyed to f()",
    RUST_OLD: "m::W<T,_>::gr$uf6$$udf$e",
    RUST_OLD + ".llvm.12": "m::W<T,_>::gr$uf6$$udf$e",
    "_RINvCskK7mfDs1mzF_1m1kKce9_Kb1_Kln3_EB2_": "m::k::<'\\u{e9}', true, -3>",
    "_RNvCskK7mfDs1mzF_1m5TOTAL.0": "m::TOTAL",
}
UNCHANGED = ["main", "", ".", "_Z", "_R", "_ZL5Argv0.0", "_GLOBAL__sub_I_a", "?f@@YAXH@Z", "__Z1fv"]


@pytest.mark.parametrize(("name", "readable"), RECORDED.items())
def test_recorded_names(name, readable):
    assert demangle_name(name) == readable


def test_other_names_stay():
    names = [*UNCHANGED, "_Z1018" + "a" * 1018 + "v"]
    assert demangle_names(names) == names


def test_a_style_reads_only_its_language():
    assert demangle_name("_Z1fv", "rust") == "_Z1fv"
    assert demangle_name(RUST_OLD, "gnu-v3").endswith("::hc71b135f1229cca4")


def test_workers_keep_the_order(monkeypatch):
    monkeypatch.setattr(demangling, "_PARALLEL_FROM", 10)
    names = [f"_Z4w{number:03}v" for number in range(40)]
    expected = [f"w{number:03}()" for number in range(40)]
    assert demangle_names([*names, "main", *names]) == [*expected, "main", *expected]


def test_the_names_of_a_failed_worker_are_done_again(monkeypatch):
    monkeypatch.setattr(demangling, "_PARALLEL_FROM", 10)
    monkeypatch.setattr("binutils.parallel.map_forked", lambda _, parts: [None] * len(parts))
    names = [f"_Z4x{number:03}v" for number in range(20)]
    assert demangle_names(names) == [f"x{number:03}()" for number in range(20)]


def test_c_names_do_not_import_the_package():
    script = (
        "import sys; from binutils.demangling import demangle_names;"
        "demangle_names(['main', '_GLOBAL_OFFSET_TABLE_']); sys.exit('demangle' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=FIXTURES.parent).returncode == 0


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(list(RECORDED)), st.integers(2, 30), st.text("NSIEJLTZK_019.@\udcff\x1b"))
def test_spoiled_names_give_text(name, place, noise):
    spoiled = name[:place] + noise + name[place + 1 :]
    assert demangle_name(spoiled)


def test_libstdcxx():
    library = "/usr/lib/x86_64-linux-gnu/libstdc++.so.6"
    require(library)
    assert_same_as_gnu("nm", "-DC", library)
