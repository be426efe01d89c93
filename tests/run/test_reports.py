"""Faults, the trace, the map and the count."""

import re

import pytest

import binutils
from tests.run.support import I386, RV32, X86_64, build, every_target

FAULTS = [
    ("mov 0, %eax", "lw a0, 0(zero)", 139, "SIGSEGV: read of 0x0, a null pointer\n"),
    ("mov %eax, 8", "sw a0, 8(zero)", 139, "write to 0x8, a null pointer with an offset"),
    ("incl table", "sw a0, table, t0", 139, r"in .rodata of program \(table\), which is read-only"),
    ("jmp table", "j table", 139, "jump to .* which is not executable"),
    ("mov last+4094, %eax", "lw a0, last+4094", 139, "read of 0x.*000, .* just past the end of"),
    ("1: push $0; jmp 1b", "1: add sp, sp, -16; sw a0, (sp); j 1b", 139, "stack overflow"),
    ("ud2", "unimp", 132, "SIGILL"),
    ("int3", "ebreak", 133, "SIGTRAP"),
]
DATA = ".section .rodata\ntable: .long 1\n.data\n.balign 4096\nlast: .zero 4096"


@every_target
@pytest.mark.parametrize(("x86", "riscv", "status", "cause"), FAULTS)
def test_a_fault_is_explained(target, x86, riscv, status, cause, tmp_path):
    text = f"call inner\ninner: {target.pick(x86, riscv)}\n{DATA}"
    program = build(target, tmp_path, text, "-z", "separate-code")
    done = binutils.run_program(program, stack=1 << 16)
    assert (done.status, done.signal) == (status, status - 128)
    assert re.search(cause, done.report)
    assert re.search(r"\n  at 0x\w+ in (inner|table)", done.report)


@pytest.mark.parametrize("target", [X86_64, I386], ids=str)
def test_x86_faults(target, tmp_path):
    for text, status, cause in ("div %ecx", 136, "division by zero"), ("hlt", 139, "privileged"):
        done = binutils.run_program(build(target, tmp_path, text))
        assert done.status == status
        assert re.search(f"{cause}.*\n  at 0x\\w+ in _start: {text}", done.report)


@pytest.mark.parametrize("target", [X86_64, I386], ids=str)
def test_avx_is_refused_but_not_its_bytes_in_a_constant(target, tmp_path):
    text = "mov $0x58fbc5, %eax; jmp 1f; 1: nop; vaddsd %xmm1, %xmm0, %xmm2\n" + target.exit(0)
    done = binutils.run_program(build(target, tmp_path, text))
    assert done.status == 132
    assert re.search(r"no AVX.*\n  at 0x\w+ in _start\+0x8: vaddsd", done.report)


def test_the_callers_come_from_call_frames(tmp_path):
    def function(name, body):
        start = "add sp, sp, -32; .cfi_def_cfa_offset 32; sw ra, 4(sp); .cfi_offset ra, -28"
        return f"{name}: .cfi_startproc; {start}; {body}; .cfi_endproc\n"

    text = "li a0, 4; call main\n" + function("main", "call deep")
    text += function("deep", "add a0, a0, -1; beqz a0, 1f; call deep; 1: lw a0, (a0)")
    lines = binutils.run_program(build(RV32, tmp_path, text)).report.splitlines()[1:]
    assert [re.sub(r" 0x\w+ in|\+0x\w+", "", line) for line in lines] == [
        "  at deep: lw a0,0(a0)",
        "  called from deep (3 times)",
        "  called from main",
    ]


@every_target
def test_trace(target, tmp_path):
    text = "call greet\ngreet:\n" + target.call("openat", -100, "text", 0x41, 0o644)
    text += target.call("write", 1, "text", 4) + target.exit(2) + 'text: .asciz "a\\033\\n"'
    program = build(target, tmp_path, text)
    done = binutils.run_program(program, trace=True, count=True)
    calls = binutils.run_program(program, trace_calls=True).report.splitlines()
    assert calls == [
        'openat(AT_FDCWD, "a\\x1b\\n", O_WRONLY|O_CREAT, 0644) = -1 EROFS',
        'write(1, "a\\x1b\\n\\x00", 4) = 4',
        "exit_group(2) = ?",
    ]
    lines = done.report.splitlines()
    assert len(lines) == done.instructions + len(calls)
    assert lines[0].split()[:2] == [f"{binutils.open_elf(program).header.e_entry:x}", "_start"]
    assert re.search(rf"greet\+0x\w+ +{re.escape(target.trap)}", lines[-2])


@every_target
def test_the_count_is_exact_and_the_limit_holds(target, tmp_path):
    loop = target.pick(
        "mov $60000, %ecx; 1: dec %ecx; jnz 1b", "lui s1, 15; 1: add s1, s1, -1; bnez s1, 1b"
    )
    program = build(target, tmp_path, f"{loop}\n{target.call('getpid')}{target.exit(0)}")
    expected = 1 + 2 * target.pick(60000, 15 << 12) + 2 + 3
    assert binutils.run_program(program, count=True).instructions == expected
    assert binutils.run_program(program, max_instructions=expected).status == 0
    done = binutils.run_program(program, max_instructions=expected - 1)
    assert done.status == 152
    assert f"limit of {expected - 1:,} instructions\n  at " in done.report


@every_target
def test_map(target, tmp_path):
    text = target.call("brk", 0x900_0000) + target.exit(0) + DATA + "\n.bss\n.zero 9"
    program = build(target, tmp_path, text, "-z", "separate-code")
    report = binutils.run_program(program, show_map=True).report
    areas = [tuple(line.split(None, 4)[3:]) for line in report.splitlines()]
    assert {("r-x", f"{program}: .text"), ("r--", f"{program}: .rodata")} < set(areas)
    assert {("rw-", f"{program}: .data .bss"), ("rw-", "[heap]"), ("rw-", "[stack]")} < set(areas)
