"""Segments, the heap, mappings and the limit."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.run.cpu.riscv import RiscV
from binutils.run.linux.errors import Failure
from binutils.run.machines import PAGE
from binutils.run.memory import Memory
from tests.run.support import RV32, X86_64, Earlier, build, every_target, make_calls


def mmap(target, size, access=3):
    return "mmap" if target.machine.bits == 64 else "mmap2", 0, size, access, 0x22, -1, 0


@every_target
def test_data_are_loaded_and_bss_is_zero(target, tmp_path):
    text = target.call("write", 1, "data", 9000) + target.exit(300)
    done = binutils.run_program(
        build(target, tmp_path, f'{text}.data\ndata: .ascii "abcd"\n.bss\n.zero 9000')
    )
    assert (done.status, done.stdout) == (44, b"abcd" + bytes(8996))


@every_target
def test_mappings_keep_their_bytes_and_obey_their_permissions(target, tmp_path):
    calls = [
        mmap(target, PAGE),
        ("read", 0, Earlier(0), 3),
        ("mremap", Earlier(0), PAGE, 1 << 20, 1),
        ("write", 2, Earlier(2), 5),
        ("write", 2, Earlier(0), 1),
        ("mprotect", Earlier(2), PAGE, 1),
        ("read", 0, Earlier(2), 1),
        ("munmap", Earlier(2), 1 << 20),
        ("mprotect", Earlier(2), PAGE, 1),
    ]
    results, _, done = make_calls(target, tmp_path, calls, stdin=b"abcd")
    assert (results[3:], done.stderr) == ([5, "EFAULT", 0, "EFAULT", 0, "ENOMEM"], b"abc\0\0")


@every_target
def test_memory_is_bounded_but_reserving_is_free(target, tmp_path):
    calls = [mmap(target, 1 << 25), mmap(target, 1 << 29, 0), ("mprotect", Earlier(1), 1 << 25, 3)]
    calls += [("brk", 0), ("brk", 0x3000_0000)]
    results, _, done = make_calls(target, tmp_path, calls, memory=16 << 20)
    assert (results[0], results[2], results[4]) == ("ENOMEM", "ENOMEM", results[3])
    assert "refused memory beyond 16,777,216 bytes" in done.report


def test_a_program_larger_than_the_limit_is_refused(tmp_path):
    with pytest.raises(binutils.LoadError, match="does not fit in the limit"):
        binutils.run_program(build(X86_64, tmp_path, ".bss\n.zero 1 << 40"))


def test_a_program_may_lie_high_and_share_a_page_between_segments(tmp_path):
    text = RV32.call("write", 1, "data", 2) + RV32.exit(0) + '.data\ndata: .ascii "hi"'
    for options in ["-Ttext", "0x80000000"], ["-Ttext", "0"], ["-z", "max-page-size=16"], ["-N"]:
        assert binutils.run_program(build(RV32, tmp_path, text, *options)).stdout == b"hi"


def test_code_that_is_replaced_runs_anew(tmp_path):
    def version(value):
        text = X86_64.call("mmap", 0x7000_0000, PAGE, 3, 0x32, -1, 0)
        text += f"movl ${0xC3_00_C383 | value << 16}, (%rax)\n"  # add $value,%ebx; ret
        return text + X86_64.call("mprotect", 0x7000_0000, PAGE, 5) + "call *%rdi\n"

    program = build(
        X86_64, tmp_path, version(1) + version(20) + "mov %ebx,%edi; mov $60,%eax; syscall"
    )
    assert binutils.run_program(program).status == 21


_PAGES = st.integers(16, 28)
_STEPS = st.tuples(st.sampled_from(["map", "unmap", "protect"]), _PAGES, _PAGES, st.integers(0, 3))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(_STEPS, max_size=12))
def test_areas_agree_with_a_table_of_pages(steps):
    memory = Memory(RV32.machine, RiscV(RV32.machine).pages, 1 << 20)
    model = {}
    for mark, (action, first, last, access) in enumerate(steps, 1):
        pages = range(min(first, last), max(first, last) + 1)
        bounds = pages.start * PAGE, pages.stop * PAGE
        if action == "unmap":
            memory.unmap(*bounds)
            model = {page: state for page, state in model.items() if page not in pages}
        elif action == "map":
            memory.map(*bounds, access)
            model |= dict.fromkeys(pages, (access, 0))
            if access & 2:
                memory.write(bounds[0], bytes([mark]))
                model[pages.start] = access, mark
        elif model.keys() >= set(pages):
            memory.protect(*bounds, access)
            model |= {page: (access, model[page][1]) for page in pages}
        else:
            with pytest.raises(Failure):
                memory.protect(*bounds, access)
    found = {p: a.access for a in memory.areas for p in range(a.start // PAGE, a.end // PAGE)}
    assert found == {page: access for page, (access, _) in model.items()}
    for page, (access, mark) in model.items():
        assert memory.read_some(page * PAGE, 1) == bytes([mark] if access else [])
