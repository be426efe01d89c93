"""What spans several lines: branches, padding, symbols, directives, options and messages."""

import pytest

from binutils import assemble_bytes
from binutils.asm.errors import AssemblyError
from tests.asm.compare import assert_same
from tests.support import ours

INTEL = ".intel_syntax noprefix; "


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("jmp 1f; .skip 127; 1:", "eb7f"),
        ("jmp 1f; .skip 128; 1:", "e980000000"),
        ("je 1f; .skip 128; 1:", "0f8480000000"),
        ("jmp 1f; je 2f; .skip 125; 1: .skip 3; 2:", "e9830000000f8480000000"),
        (".code16; je 1f; .skip 200; 1:", "0f84c800"),
        (".code16; .arch i8086; je 1f; .skip 200; 1:", "7503e9c800"),
        (".code16; .intel_syntax noprefix; MOV AX, 1", "b80100"),
        ("ret; .p2align 4", "c366662e0f1f8400000000000f1f4000"),
        ("ret; .p2align 7", "c3eb7d66662e"),
        ("ret; .p2align 8", "c3e9fa0000006666"),
        (".code16; ret; .p2align 3", "c38db400008d7400"),
        (".code32; .arch i686; ret; .p2align 3", "c38db42600000000"),
        (".nops 9, 4", "0f1f40000f1f400090"),
        ("base = %rbx; mov 4(base,base,2), base", "488b5c5b04"),
        (INTEL + ".set base, rbx; mov base, [base + 4]", "488b5b04"),
        ("mov $n, %rax; add $n, %ebx; n = 1; add $n, %ebx", "48c7c00100000081c30100000083c301"),
        (".arch push; .arch .nosse; .arch pop; xorps %xmm0, %xmm0", "0f57c0"),
    ],
)
def test_bytes(source, start):
    assert assemble_bytes(source).hex().startswith(start)


def test_a_jump_in_the_upper_half_of_32_bit_memory_is_short():
    assert assemble_bytes("jmp 0x80000010", "i386", 0x80000000).hex() == "eb0e"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("movv %eax, %ebx", "unknown instruction 'movv'; did you mean 'mov'?"),
        ("pushl $1", "'pushl' does not exist in 64-bit mode"),
        ("cpuidl", "'cpuid' cannot take the suffix 'l'"),
        ("stosd", "'stosd' is a mnemonic of Intel syntax only"),
        ("add %eax", "'add' takes 2 operands, not 1"),
        ("pshufd $256, %xmm0, %xmm1", "operand 1 of 'pshufd' must be from -128 to 255, not 256"),
        ("addq $0x80000000, %rax", "must be from -2147483648 to 2147483647, not 2147483648"),
        ("movl %ax, %ebx", "operand 1 of 'movl' must be a 32-bit register"),
        ("mov eax, 1", "only one operand of 'mov' can be in memory; a register needs a '%'"),
        ("call *%eax", "must be a 16- or 64-bit register or memory"),
        ("mov %exa, %ebx", "unknown register '%exa'"),
        (".code32; mov %r8d, %eax", "the register '%r8d' exists only in 64-bit mode"),
        ("mov %ah, %sil", "ah, bh, ch and dh cannot be used with a REX prefix"),
        ("mov (%rax,%rsp), %eax", "rsp cannot be an index register"),
        ("mov (%rax,%rbx,3), %eax", "the scale must be 1, 2, 4 or 8, not 3"),
        ("lock add %eax, %ebx", "the prefix 'lock' cannot be used with this 'add'"),
        ("vpand %xmm16, %xmm0, %xmm0", "'vpand' has no EVEX encoding"),
        ("vaddps (%rax){1to4}, %zmm0, %zmm0", "has a broadcast of the wrong size"),
        ("loop 1f; .skip 128; 1:", "this branch has -128 to 127"),
        ("mov x@gotpcrell(%rip), %rax", "did you mean 'gotpcrel'?"),
        (".arch core2; popcnt %eax, %eax", "needs popcnt, which the chosen architecture lacks"),
        (".arch i386", "'i386' has no 64-bit mode"),
        (INTEL + "inc [rax]", "the operand size of 'inc' is ambiguous; add PTR and a size"),
        (INTEL + "mov eax, word ptr [rax]", "operand 2 of 'mov' must have 32 bits, not 16"),
    ],
)
def test_errors_name_their_cause(source, cause):
    with pytest.raises(AssemblyError) as caught:
        assemble_bytes(source)
    assert cause in caught.value.errors[0].cause


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("inc (%rax)", "ambiguous; add a size suffix (32 bits are assumed)"),
        ("movb $256, %al", "0x100 does not fit 8 bits and is cut to 0x0"),
        ("jmp %rax", "an indirect branch should have a '*'"),
        (INTEL + "mov eax, dword [rax]", "without PTR, the size is the number 4"),
    ],
)
def test_warnings_repeat_with_their_line(source, cause, tmp_path):
    path = tmp_path / "a.s"
    path.write_text(f"{source}\n{source}\n")
    done = ours("assembler", path, "-o", tmp_path / "a.o")
    assert (done.status, done.stderr.count(cause)) == (0, 2)


@pytest.mark.parametrize("option", ["-msse2avx", "-O2", "-mvexwig=1", "-march=znver99"])
def test_an_option_that_is_not_honoured_is_refused_by_name(option, tmp_path):
    (tmp_path / "a.s").write_text("nop\n")
    done = ours("assembler", option, tmp_path / "a.s", "-o", tmp_path / "a.o")
    assert done.status != 0
    assert option in done.stderr


BINDINGS = """
    .globl g, h; .hidden h; .weak w; .type i, @gnu_indirect_function
    g: h: w: i: l: nop
    .section .text.once, "axG", @progbits, once, comdat; nop; o: .Lo: nop
    .section .rodata.str, "aMS", @progbits, 1; .byte 0; .Ls: .byte 0
    .data; .long 0; d: .size d, 4
    .text
    .irp name, g, h, w, i, l, o, .Lo, d, u
    jmp \\name; je \\name+1; call \\name; jmp \\name@PLT; call \\name@PLT; .long \\name-.
    .endr
    mov $d@SIZE, %eax; mov $u@SIZE, %eax; mov $.Ls+1, %eax; mov .Llate, %eax; mov .Llate, %eax
    .section .rodata.str; .Llate: .byte 0
    .text
"""
PADDINGS = "".join(
    f".p2align 8; .skip {n}; .p2align 8\n" for n in (*range(110, 135), *range(160, 256))
)
FRAME = ".cfi_startproc; .cfi_undefined %xmm7; .cfi_undefined %st(1); .cfi_undefined %k2"


@pytest.mark.parametrize("target", ["x86_64", "i386"])
@pytest.mark.parametrize(
    ("source", "options"),
    [
        (BINDINGS, ()),
        (BINDINGS, ("-mshared",)),
        (PADDINGS, ()),
        (PADDINGS, ("-mtune=core2",)),
        (PADDINGS, ("-mtune=i686",)),
        (".code16\n" + PADDINGS, ()),
        (".code64; movabs $0x123456789, %rax; mov $-1, %rax; lea x(%rip), %rax; call x", ()),
        (".code32; mov x, %eax; call x; jmp x; push $x; .code16; call x; mov $x, %ax", ()),
        ("ret; .p2align 4, 0x90", ("-n",)),
        (FRAME + "; .cfi_undefined %fs; .cfi_undefined %mm3; .cfi_endproc", ()),
        (".largecomm a, 8, 8; .local b; .largecomm b, 16, 16", ()),
        (".reloc ., BFD_RELOC_NONE, x; nop", ()),
    ],
    ids=lambda value: str(value)[:24].strip(),
)
def test_objects_equal_gnus(target, source, options):
    assert_same(target, source, options)


@pytest.mark.parametrize(
    ("target", "source"),
    [
        ("x86_64", "lea .Ls(%rip), %rax; movabs $d@GOTOFF, %rax; mov l@GOTPCREL(%rip), %rax"),
        ("x86_64", INTEL + "lea rax, .Ls[rip]; mov rax, new@GOTPCREL[rip]"),
        ("x86_64", '.section .ldata; .section .q, "al"; .section .u, "a", @unwind'),
        (
            "i386",
            ".irp name, d, .Ls, o, g; lea \\name@GOTOFF(%ebx), %eax; .long \\name@GOTOFF; .endr",
        ),
        ("i386", "1: add $_GLOBAL_OFFSET_TABLE_+(2f-1b), %ebx; 2: mov d@GOT(%ebx), %eax"),
    ],
)
def test_position_independent_code_equals_gnus(target, source):
    assert_same(target, BINDINGS + source)


def test_x32_objects_equal_gnus():
    assert_same("x86_64", f"{BINDINGS}{FRAME}; lea u(%rip), %eax; .cfi_endproc", ["--x32"])
