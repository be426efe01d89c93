"""A sample of `random_programs.py`, and what only the linker decides."""

from tests.compiler.optimise.random_programs import differences
from tests.compiler.support import RV32, compile_and_run


def test_the_levels_and_targets_agree(tmp_path):
    assert differences(1, tmp_path) == []


def test_a_symbol_of_the_linker_may_be_null(tmp_path):
    text = """extern char heap_size[];
    static int is_set(void *address) { return address ? 1 : 7; }
    int main(void) { return is_set(heap_size); }"""
    flags = ["-O2", "-static", "-Wl,--defsym,heap_size=0"]
    assert compile_and_run(RV32, tmp_path, text, *flags).status == 7
